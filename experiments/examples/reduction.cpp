#include <cstdint>
#include <numeric>

extern "C" int sum_cpu(void* const* args, void*) {
  const auto n = *static_cast<const std::int64_t*>(args[0]);
  const auto* values = static_cast<const int*>(args[1]);
  *static_cast<std::int64_t*>(args[2]) = std::accumulate(values, values + n, std::int64_t{0});
  return 0;
}

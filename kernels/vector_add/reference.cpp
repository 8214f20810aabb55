#include "../common/arguments.h"

extern "C" int vector_add_reference(void* const* args, void* /*stream*/) {
  const std::int64_t n = integer_argument(args, 0);
  const auto* a = buffer_argument<const float>(args, 1);
  const auto* b = buffer_argument<const float>(args, 2);
  auto* c = buffer_argument<float>(args, 3);
  for (std::int64_t i = 0; i < n; ++i) {
    c[i] = static_cast<float>(static_cast<double>(a[i]) + static_cast<double>(b[i]));
  }
  return 0;
}

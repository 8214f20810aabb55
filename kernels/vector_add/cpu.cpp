#include "../common/arguments.h"
#include "../common/parallel.h"

extern "C" int vector_add_cpu(void* const* args, void* /*stream*/) {
  const std::int64_t n = integer_argument(args, 0);
  const auto* a = buffer_argument<const float>(args, 1);
  const auto* b = buffer_argument<const float>(args, 2);
  auto* c = buffer_argument<float>(args, 3);
#pragma omp parallel for simd schedule(simd : static) if (parallel : 12 * n > kParallelBytes)
  for (std::int64_t i = 0; i < n; ++i) c[i] = a[i] + b[i];
  return 0;
}

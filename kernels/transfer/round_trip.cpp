#include <cstring>

#include "../common/arguments.h"

namespace {

// The barrier keeps the compiler from dropping all but the last of a loop of equal copies.
void copy(int* to, const int* from, std::int64_t n) {
  std::memcpy(to, from, n * sizeof(int));
  asm volatile("" ::: "memory");
}

}  // namespace

extern "C" int round_trip(void* const* args, void* /*stream*/) {
  const std::int64_t n = integer_argument(args, 0);
  const std::int64_t copies = integer_argument(args, 1);
  auto* a = buffer_argument<int>(args, 2);
  auto* b = buffer_argument<int>(args, 3);
  auto* far_a = buffer_argument<int>(args, 4);
  auto* far_b = buffer_argument<int>(args, 5);

  for (std::int64_t i = 0; i < copies; ++i) {
    copy(far_a, a, n);
    copy(far_b, b, n);
  }
#pragma omp simd
  for (std::int64_t i = 0; i < n; ++i) far_b[i] += far_a[i];
  for (std::int64_t i = 0; i < copies; ++i) {
    copy(a, far_a, n);
    copy(b, far_b, n);
  }
  return 0;
}

extern "C" int add_in_place(void* const* args, void* /*stream*/) {
  const auto* a = buffer_argument<const int>(args, 1);
  auto* b = buffer_argument<int>(args, 2);
  for (std::int64_t i = 0; i < integer_argument(args, 0); ++i) b[i] += a[i];
  return 0;
}

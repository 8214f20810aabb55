#include <array>

#include "../common/arguments.h"
#include "../common/parallel.h"
#include "pattern.h"

namespace {

// Sixteen triangles fill a whole number of vectors of any width up to 512 bits.
constexpr std::int64_t kGroupFloats = std::int64_t{16} * 9;
using Group = std::array<float, kGroupFloats>;

void update(float* floats, const Group& operands, std::int64_t count) {
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i) floats[i] = kMove ? floats[i] + operands[i] : operands[i];
}

}  // namespace

extern "C" int triangles_cpu(void* const* args, void* /*stream*/) {
  const std::int64_t floats = 9 * integer_argument(args, 0);
  auto* triangles = buffer_argument<float>(args, 4);
  Group operands;
  for (int i = 0; i < kGroupFloats; ++i) {
    operands[i] = static_cast<float>(kMove ? real_argument(args, 1 + i % 3) : i / 3 % 3);
  }

  const std::int64_t whole = floats - floats % kGroupFloats;
#pragma omp parallel for schedule(static) firstprivate(operands) if (4 * floats > kParallelBytes)
  for (std::int64_t i = 0; i < whole; i += kGroupFloats) update(triangles + i, operands, kGroupFloats);
  update(triangles + whole, operands, floats - whole);
  return 0;
}

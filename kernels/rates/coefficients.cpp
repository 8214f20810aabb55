// Made-up fits. As in real ones, the coefficients have both signs, span several decades and end in a zero.
#include <cmath>
#include <random>

#include "../common/arguments.h"

extern "C" int make_coefficients(void* const* args, void* /*stream*/) {
  const std::int64_t nsets = integer_argument(args, 0);
  auto* coeff = buffer_argument<float>(args, 1);
  // The standard fixes this engine's output but not that of its distributions, so the bits are used directly.
  std::mt19937 bits(integer_argument(args, 2));
  for (std::int64_t set = 0; set < nsets; ++set) {
    const int exponent = static_cast<int>(bits() % 16) - 28;
    for (int k = 0; k < 7; ++k) {
      coeff[8 * set + k] = std::ldexp(static_cast<float>(static_cast<std::int32_t>(bits())), exponent);
    }
    coeff[8 * set + 7] = 0;
  }
  return 0;
}

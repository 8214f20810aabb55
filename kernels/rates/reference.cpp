#include <array>
#include <cmath>
#include <vector>

#include "../common/arguments.h"

// `magnitude` gets the sum of the terms' absolute values, which the tolerance scales with.
extern "C" int rates_reference(void* const* args, void* /*stream*/) {
  const std::int64_t nsets = integer_argument(args, 0);
  const std::int64_t ncells = integer_argument(args, 1);
  const auto* coeff = buffer_argument<const float>(args, 2);
  const auto* temp = buffer_argument<const float>(args, 3);
  auto* log_rate = buffer_argument<float>(args, 4);
  auto* magnitude = buffer_argument<float>(args, 5);

  std::vector<std::array<double, 8>> factors(ncells);
  for (std::int64_t cell = 0; cell < ncells; ++cell) {
    const double t9 = temp[cell] * 1e-9;
    factors[cell] = {1,
                     1 / t9,
                     std::pow(t9, -1.0 / 3),
                     std::pow(t9, 1.0 / 3),
                     t9,
                     std::pow(t9, 5.0 / 3),
                     std::log(t9),
                     std::pow(t9, 3)};
  }

#pragma omp parallel for
  for (std::int64_t i = 0; i < nsets * ncells; ++i) {
    double sum = 0;
    double absolute_sum = 0;
    for (int k = 0; k < 8; ++k) {
      const double term = coeff[i / ncells * 8 + k] * factors[i % ncells][k];
      sum += term;
      absolute_sum += std::abs(term);
    }
    log_rate[i] = static_cast<float>(sum);
    magnitude[i] = static_cast<float>(absolute_sum);
  }
  return 0;
}

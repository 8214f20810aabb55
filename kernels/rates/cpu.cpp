// Tiling: a task is kTileSets sets by kTileCells cells, whose 14 KiB of powers stay in the L1 cache.
// Limit: write bandwidth, once the output is larger than the last cache.
#include <algorithm>

#include "../common/arguments.h"
#include "../common/parallel.h"
#include "powers.h"

namespace {

constexpr std::int64_t kTileSets = 32;
constexpr std::int64_t kTileCells = 512;

void evaluate_set(const float* __restrict coeff, const float* __restrict powers, std::int64_t pitch,
                  std::int64_t count, float* __restrict log_rate) {
#pragma omp simd
  for (std::int64_t cell = 0; cell < count; ++cell) {
    float sum = coeff[0];
#pragma GCC unroll 8
    for (int k = 1; k < kTerms; ++k) sum += coeff[k] * powers[k * pitch + cell];
    log_rate[cell] = sum;
  }
}

}  // namespace

extern "C" int rates_cpu(void* const* args, void* /*stream*/) {
  const std::int64_t nsets = integer_argument(args, 0);
  const std::int64_t ncells = integer_argument(args, 1);
  const auto* coeff = buffer_argument<const float>(args, 2);
  const auto* temp = buffer_argument<const float>(args, 3);
  auto* powers = buffer_argument<float>(args, 4);
  auto* log_rate = buffer_argument<float>(args, 5);

#pragma omp parallel if (4 * (nsets + kTerms) * ncells > kParallelBytes)
  {
#pragma omp for schedule(static)
    for (std::int64_t cell = 0; cell < ncells; ++cell) tabulate_cell(cell, ncells, temp, powers);

#pragma omp for schedule(static) collapse(2)
    for (std::int64_t first_set = 0; first_set < nsets; first_set += kTileSets) {
      for (std::int64_t cell = 0; cell < ncells; cell += kTileCells) {
        const std::int64_t count = std::min(kTileCells, ncells - cell);
        for (std::int64_t set = first_set; set < std::min(first_set + kTileSets, nsets); ++set) {
          evaluate_set(coeff + set * kTerms, powers + cell, ncells, count, log_rate + set * ncells + cell);
        }
      }
    }
  }
  return 0;
}

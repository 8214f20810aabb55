// The functions of temperature that a set's coefficients multiply, for CPU and GPU code alike.
#pragma once

#ifdef __CUDACC__
#define RATES_INLINE __device__ inline
#else
#include <cmath>
#define RATES_INLINE inline
#endif

constexpr int kTerms = 8;

struct Powers {
  float term[kTerms];
};

RATES_INLINE Powers powers_of(float kelvin) {
  // 1e9 is exact in float32 and 1e-9 is not, so dividing saves a rounding error that the cube would triple.
  const float t9 = kelvin / 1e9f;
  const float root = cbrtf(t9);
  return {{1, 1e9f / kelvin, 1 / root, root, t9, t9 * root * root, logf(t9), t9 * t9 * t9}};
}

// Fills one column of a table of shape [kTerms, ncells].
RATES_INLINE void tabulate_cell(long long cell, long long ncells, const float* temp, float* table) {
  const Powers powers = powers_of(temp[cell]);
  for (int k = 0; k < kTerms; ++k) table[k * ncells + cell] = powers.term[k];
}

// Tiling: the output is taken as rows of `row_sets` whole sets, chosen so that every row starts on a
// 128-byte line whatever `ncells` is. A block owns 4 * THREADS columns of ROWS rows, and holds their
// coefficients in shared memory. A thread works out the powers of its four cells once, keeps them in
// registers and stores one float4 a row.
// Limit: write bandwidth, at 4 bytes a result. Its 7 multiply-adds take a fifth of that time on an H100.
// Memory takes writes fastest in address order, so tiles are only as high as it takes to pay for the powers.
#include "powers.h"

struct Column {
  const float4* coeff;  // two for each row, in shared memory
  Powers powers;
};

__device__ inline float log_rate_of(const float4* coeff, const Powers& powers) {
  const float4 low = coeff[0];
  const float4 high = coeff[1];
  const float* term = powers.term;
  return low.x + low.y * term[1] + low.z * term[2] + low.w * term[3] + high.x * term[4] + high.y * term[5] +
         high.z * term[6] + high.w * term[7];
}

// With ONE_SET, the four columns share a single read of their coefficients.
template <bool ONE_SET>
__device__ inline float4 evaluate_row(const Column (&columns)[4], int row) {
  const auto at = [&](int i) {
    return log_rate_of(columns[ONE_SET ? 0 : i].coeff + 2 * row, columns[i].powers);
  };
  return {at(0), at(1), at(2), at(3)};
}

// A row of a tile touches at most `tile_sets` sets. Shared memory has 2 * ROWS + 1 float4 for each.
template <int THREADS, int ROWS>
__global__ void __launch_bounds__(THREADS)
    rates_tuned(long long nsets, long long ncells, int row_sets, unsigned column_tiles, int tile_sets,
                const float4* __restrict__ coeff, const float* __restrict__ temp,
                float* __restrict__ log_rate) {
  constexpr int kPitch = 2 * ROWS + 1;  // Odd, which puts neighbouring sets in different banks.
  extern __shared__ float4 tile_coeff[];

  const long long width = row_sets * ncells;
  const long long first_row = static_cast<long long>(blockIdx.x / column_tiles) * ROWS;
  const long long tile_column = static_cast<long long>(blockIdx.x % column_tiles) * 4 * THREADS;
  const long long first_set = first_row * row_sets + tile_column / ncells;
  if (first_set >= nsets) return;

  // The temperatures are requested ahead of the coefficients, so that the two waits overlap.
  long long cell = tile_column % ncells + 4 * threadIdx.x;
  int set_in_tile = 0;
  if (cell >= ncells) {
    set_in_tile = cell / ncells;
    cell %= ncells;
  }
  Column columns[4];
  float kelvin[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    kelvin[i] = temp[cell];
    columns[i].coeff = tile_coeff + set_in_tile * kPitch;
    if (++cell == ncells) {
      cell = 0;
      ++set_in_tile;
    }
  }
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < tile_sets * 2 * ROWS; i += THREADS) {
    const unsigned slot = i / (2 * ROWS);
    const unsigned part = i % (2 * ROWS);
    const long long set = min(first_set + slot + part / 2 * row_sets, nsets - 1);
    tile_coeff[slot * kPitch + part] = coeff[2 * set + part % 2];
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) columns[i].powers = powers_of(kelvin[i]);
  __syncthreads();

  const long long first_column = tile_column + 4 * threadIdx.x;
  if (first_column >= width) return;
  const long long end = nsets * ncells;
  long long index = first_row * width + first_column;

  // The vote only keeps a warp on one path; the second is right for every thread.
  if (__all_sync(__activemask(),
                 columns[0].coeff == columns[3].coeff && index + (ROWS - 1) * width + 4 <= end)) {
#pragma unroll 4
    for (int row = 0; row < ROWS; ++row, index += width) {
      __stcs(reinterpret_cast<float4*>(log_rate + index), evaluate_row<true>(columns, row));
    }
    return;
  }
#pragma unroll 1
  for (int row = 0; row < ROWS && index < end; ++row, index += width) {
    const float4 values = evaluate_row<false>(columns, row);
    if (index + 4 <= end) {
      __stcs(reinterpret_cast<float4*>(log_rate + index), values);
    } else {
      log_rate[index] = values.x;
      if (index + 1 < end) log_rate[index + 1] = values.y;
      if (index + 2 < end) log_rate[index + 2] = values.z;
    }
  }
}

// One launch a step, for a single step and for grids too narrow to stream well.
//
// Tiling: a thread takes ROWS by LAYERS cells at one x, and loads them all before it needs any. Threads are
// numbered along x and on into the next rows, so a narrow grid idles no lane. A BAND of them goes through
// every layer before the next begins, while the layers that two patches both read are still in the cache.
//
// Limit: memory bandwidth, at 12 bytes a cell.

#include "../common/threads.cuh"
#include "ptx.h"
#include "span.h"

template <typename Index, Index NX, Index NY, Index NZ, int ROWS, int LAYERS, Index BAND>
__global__ void hotspot_stepwise(const float* power, const float* temp, float* next, float c0, float cx,
                                 float cy, float cz, float s, float ambient) {
  constexpr Index LAYER = NX * NY, STACK = (NZ + LAYERS - 1) / LAYERS;
  const Index thread = global_thread();
  const Index column = thread / (BAND * STACK) * BAND + thread % BAND;
  const auto own_rows = tile_span<Index>(column / NX, (NY + ROWS - 1) / ROWS, NY, ROWS, 0);
  const auto own_layers = tile_span<Index>(thread / BAND % STACK, STACK, NZ, LAYERS, 0);
  if (own_rows.begin >= NY) return;

  const Index x = column % NX, y = own_rows.start, z = own_layers.start;
  const Index origin = z * LAYER + y * NX + x;
  power += origin, temp += origin, next += origin;
  const float *west = temp - (x > 0 ? 1 : 0), *east = temp + (x < NX - 1 ? 1 : 0);
  const float *north = temp - (y > 0 ? NX : 0), *south = temp + (y + ROWS < NY ? NX : 0);
  const float *below = temp - (z > 0 ? LAYER : 0), *above = temp + (z + LAYERS < NZ ? LAYER : 0);
  const auto for_each_cell = [](auto visit) {
#pragma unroll
    for (int k = 0; k < LAYERS; ++k)
#pragma unroll
      for (int j = 0; j < ROWS; ++j) visit(k, j, k * LAYER + j * NX);
  };

  wait_for_previous_launch();
  float cell[LAYERS][ROWS], value[LAYERS][ROWS];
  for_each_cell([&](int k, int j, Index at) { cell[k][j] = temp[at], value[k][j] = power[at]; });
  for_each_cell([&](int k, int j, Index at) {
    const float rows = (j > 0 ? cell[k][j - 1] : north[at]) + (j < ROWS - 1 ? cell[k][j + 1] : south[at]);
    const float layers = (k > 0 ? cell[k - 1][j] : below[at]) + (k < LAYERS - 1 ? cell[k + 1][j] : above[at]);
    value[k][j] =
        c0 * cell[k][j] + cx * (west[at] + east[at]) + cy * rows + cz * layers + s * value[k][j] + ambient;
  });
  for_each_cell([&](int k, int j, Index at) {
    if (y + j >= own_rows.begin && z + k >= own_layers.begin) next[at] = value[k][j];
  });
}

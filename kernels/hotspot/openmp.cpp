// The plain loop that the cpu variant is measured against: threads share the rows, and the compiler
// vectorises each. Every step moves the whole grid, so memory bandwidth is the limit once it outgrows the
// cache.

#include "stencil.h"

static void update_row(const Stencil<float> stencil, const Rows rows, const float* power,
                       float* __restrict out, Index width) {
  const auto update = [&](Index x, Index west, Index east) {
    out[x] = stencil.ambient + stencil.s * power[x] + stencil.cz * (rows.below[x] + rows.above[x]) +
             stencil.cy * (rows.north[x] + rows.south[x]) +
             stencil.cx * (rows.centre[west] + rows.centre[east]) + stencil.c0 * rows.centre[x];
  };
  update(0, 0, width > 1 ? 1 : 0);
#pragma omp simd
  for (Index x = 1; x < width - 1; ++x) update(x, x - 1, x + 1);
  if (width > 1) update(width - 1, width - 2, width - 1);
}

extern "C" int hotspot_step(void* const* args, void* /*stream*/) {
  const auto* power = static_cast<const float*>(args[0]);
  const auto* temp = static_cast<const float*>(args[1]);
  auto* next = static_cast<float*>(args[2]);
  const auto stencil = read_stencil<float>(args);
  const Index nx = stencil.nx, ny = stencil.ny, nz = stencil.nz;

#pragma omp parallel for collapse(2)
  for (Index z = 0; z < nz; ++z) {
    for (Index y = 0; y < ny; ++y) {
      const Index first = (z * ny + y) * nx;
      const float* row = temp + first;
      const Rows rows = {row, y > 0 ? row - nx : row, y < ny - 1 ? row + nx : row,
                         z > 0 ? row - nx * ny : row, z < nz - 1 ? row + nx * ny : row};
      update_row(stencil, rows, power + first, next + first, nx);
    }
  }
  return 0;
}

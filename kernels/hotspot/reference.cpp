// The float64 reference on the CPU. It shares no indexing or arithmetic with the variants that it checks.

#include <algorithm>
#include <utility>

#include "stencil.h"

extern "C" int hotspot_reference(void* const* args, void* /*stream*/) {
  const auto* power = static_cast<const float*>(args[0]);
  auto* temp = static_cast<float*>(args[1]);
  const auto stencil = read_stencil<double>(args);
  const Index nx = stencil.nx, ny = stencil.ny, nz = stencil.nz, cells = nx * ny * nz;
  auto* now = static_cast<double*>(args[2]);
  double* next = now + cells;

  std::copy_n(temp, cells, now);
  for (Index step = integer_argument(args, 12); step > 0; --step) {
#pragma omp parallel for collapse(2)
    for (Index z = 0; z < nz; ++z) {
      for (Index y = 0; y < ny; ++y) {
        for (Index x = 0; x < nx; ++x) {
          const Index cell = (z * ny + y) * nx + x;
          const auto neighbours = [&](Index position, Index size, Index stride) {
            return now[position > 0 ? cell - stride : cell] + now[position < size - 1 ? cell + stride : cell];
          };
          next[cell] = stencil.c0 * now[cell] + stencil.cx * neighbours(x, nx, 1) +
                       stencil.cy * neighbours(y, ny, nx) + stencil.cz * neighbours(z, nz, nx * ny) +
                       stencil.s * power[cell] + stencil.ambient;
        }
      }
    }
    std::swap(now, next);
  }
  std::transform(now, now + cells, temp, [](double value) { return static_cast<float>(value); });
  return 0;
}

// The arguments that every CPU variant takes.
#pragma once

#include <cstdint>

using Index = std::int64_t;

inline Index integer_argument(void* const* args, int position) {
  return *static_cast<Index*>(args[position]);
}

// Arguments 3 to 11 of a call.
template <typename Real>
struct Stencil {
  Index nx, ny, nz;
  Real c0, cx, cy, cz, s, ambient;
};

template <typename Real>
Stencil<Real> read_stencil(void* const* args) {
  const auto real = [&](int position) { return static_cast<Real>(*static_cast<double*>(args[position])); };
  return {integer_argument(args, 3),
          integer_argument(args, 4),
          integer_argument(args, 5),
          real(6),
          real(7),
          real(8),
          real(9),
          real(10),
          real(11)};
}

// A row and the four that adjoin it. On the grid's edge, the missing one is `centre` again.
struct Rows {
  const float *centre, *north, *south, *below, *above;
};

// Several steps in one pass over memory, on the CPU.
//
// Tiling: a thread takes a tile of cells along x by rows, and streams a chunk of slices through it. Slices
// are the longer of y and z, and rows the other. Each time level runs one slice behind the last and keeps its
// latest three in a ring that stays in the core's cache. Tiles and chunks overlap by the depth, and compute
// that margin twice.
//
// Limit: loads from the cache. Memory sees 1 / depth of a plain loop's traffic.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <vector>

#include "stencil.h"

namespace {

constexpr Index kRing = 3;
constexpr Index kLine = 16;  // floats in a cache line
#if defined(__AVX512F__)
constexpr Index kLanes = 16;
#elif defined(__AVX__)
constexpr Index kLanes = 8;
#else
constexpr Index kLanes = 4;
#endif

using Vector = float __attribute__((vector_size(kLanes * sizeof(float))));

struct alignas(kLine * sizeof(float)) Line {
  std::array<float, kLine> cells;
};

Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }

struct Range {
  Index begin, end;
};

Index length(Range range) { return range.end - range.begin; }

struct Axis {
  Index size, stride, pieces = 1;
};

// A piece of an axis, with a margin on each side that has a neighbour.
Range piece(const Axis& axis, Index number, Index margin) {
  const Index span = ceil_div(axis.size, axis.pieces);
  return {std::max<Index>(number * span - margin, 0), std::min((number + 1) * span + margin, axis.size)};
}

// The longest that a piece can be.
Index extent(const Axis& axis, Index margin) {
  return std::min(axis.size, ceil_div(axis.size, axis.pieces) + 2 * margin);
}

void split(Axis& axis, Index longest) { axis.pieces = ceil_div(axis.size, longest); }

struct Pass {
  const float *power, *temp;
  float* next;
  Stencil<float> stencil;  // cy weighs rows and cz slices
  Axis x, rows, slices;
  Index depth;
};

Pass plan_pass(void* const* args) {
  auto stencil = read_stencil<float>(args);
  Axis x = {stencil.nx, 1}, rows = {stencil.ny, stencil.nx}, slices = {stencil.nz, stencil.nx * stencil.ny};
  if (rows.size > slices.size) {
    std::swap(rows, slices);
    std::swap(stencil.cy, stencil.cz);
  }
  const Index depth = integer_argument(args, 12), cache_bytes = integer_argument(args, 13),
              threads = integer_argument(args, 14);
  // A level holds its ring and a slice of power. Long rows suit the prefetcher, so tiles are wide.
  const Index area = cache_bytes / ((kRing + 1) * depth * Index{sizeof(float)});
  const Index height = std::max({6 * depth, area / x.size, static_cast<Index>(std::sqrt(area / 8))});
  if (rows.size > height) split(rows, height - 2 * depth);
  const Index width = std::max(48 * depth, area / extent(rows, depth));
  if (x.size > width) split(x, width - 2 * depth);
  // Chunks are as many as keep the threads evenly busy, while each stays longer than its margins.
  const Index chunks = ceil_div(4 * threads, x.pieces * rows.pieces);
  split(slices, std::max(ceil_div(slices.size, chunks), 4 * depth));
  return {static_cast<const float*>(args[0]),
          static_cast<const float*>(args[1]),
          static_cast<float*>(args[2]),
          stencil,
          x,
          rows,
          slices,
          depth};
}

// A thread's cache: for each level a ring of slices, and for the heat (s P + ambient) a ring of `depth + 1`.
// Rows have a line of padding, which holds their ghost cells and spreads them over the cache's sets.
struct Rings {
  Index pitch, slice_floats, depth;
  std::vector<Line> lines;

  explicit Rings(const Pass& pass)
      : pitch((ceil_div(extent(pass.x, pass.depth) + 1, kLine) + 1) * kLine),
        slice_floats(pitch * extent(pass.rows, pass.depth)),
        depth(pass.depth),
        lines(((kRing + 1) * depth + 2) * slice_floats / kLine + 1) {
    // The padding is computed on too. From zeros it would reach denormals, which are slow.
    for (Line& line : lines) line.cells.fill(1);
  }

  float* at(Index number) { return reinterpret_cast<float*>(lines.data()) + kLine + number * slice_floats; }
  float* level(Index t, Index slice) { return at(t * kRing + slice % kRing); }
  float* heat(Index slice) { return at(depth * kRing + slice % (depth + 1)); }
  float* result() { return at((kRing + 1) * depth + 1); }
};

Vector load(const float* cells) {
  Vector vector;
  std::memcpy(&vector, cells, sizeof vector);
  return vector;
}

// A tile's end cells are their own neighbours: right on the grid's edge, and inside the margin elsewhere.
void set_ghosts(float* row, Index width) {
  row[-1] = row[0];
  row[width] = row[width - 1];
}

// Whole vectors only: the last one runs on into the row's padding.
void update_row(const Stencil<float> stencil, const Rows rows, const float* heat, float* out, Index width) {
  for (Index x = 0; x < width; x += kLanes) {
    const Vector sum = load(heat + x) + stencil.cz * (load(rows.below + x) + load(rows.above + x)) +
                       stencil.cy * (load(rows.north + x) + load(rows.south + x)) +
                       stencil.cx * (load(rows.centre + x - 1) + load(rows.centre + x + 1)) +
                       stencil.c0 * load(rows.centre + x);
    std::memcpy(out + x, &sum, sizeof sum);
  }
  set_ghosts(out, width);
}

// One tile and chunk: its number on each axis, and the cells that it loads along x and rows.
struct Tile {
  Index x, rows, slices;
  Range loaded_x, loaded_rows;
};

void load_slice(const Pass& pass, const Tile& tile, Index slice, Rings& rings) {
  const Index width = length(tile.loaded_x);
  const float s = pass.stencil.s, ambient = pass.stencil.ambient;
  for (Index row = 0; row < length(tile.loaded_rows); ++row) {
    const Index first =
        slice * pass.slices.stride + (tile.loaded_rows.begin + row) * pass.rows.stride + tile.loaded_x.begin;
    float* temp = rings.level(0, slice) + row * rings.pitch;
    float* heat = rings.heat(slice) + row * rings.pitch;
#pragma omp simd
    for (Index x = 0; x < width; ++x) {
      temp[x] = pass.temp[first + x];
      heat[x] = s * pass.power[first + x] + ambient;
    }
    set_ghosts(temp, width);
  }
}

// Asks for part of a row of the slice that is loaded next, and of the one that is stored next. Spread among
// the levels, these requests keep memory busy during the arithmetic; the hardware would not foresee them.
[[gnu::always_inline]] inline void prefetch(const Pass& pass, const Tile& tile, Index t, Index front,
                                            Index row) {
  const Index stored = front - pass.depth, part = ceil_div(length(tile.loaded_x), pass.depth * kLine) * kLine;
  const Index end = std::min(tile.loaded_x.begin + t * part, tile.loaded_x.end);
  for (Index x = tile.loaded_x.begin + (t - 1) * part; x < end; x += kLine) {
    const Index cell = row * pass.rows.stride + x;
    if (front + 1 < pass.slices.size) {
      __builtin_prefetch(pass.temp + (front + 1) * pass.slices.stride + cell, 0, 2);
      __builtin_prefetch(pass.power + (front + 1) * pass.slices.stride + cell, 0, 2);
    }
    if (stored >= 0) __builtin_prefetch(pass.next + stored * pass.slices.stride + cell, 1, 2);
  }
}

// Works out one slice of level t from level t - 1. The last level goes to memory.
void advance_slice(const Pass& pass, const Tile& tile, Index t, Index slice, Rings& rings) {
  const float* centre = rings.level(t - 1, slice);
  const float* below = rings.level(t - 1, std::max<Index>(slice - 1, 0));
  const float* above = rings.level(t - 1, std::min(slice + 1, pass.slices.size - 1));
  const float* heat = rings.heat(slice);
  float* out = rings.level(t, slice);
  const Range rows = piece(pass.rows, tile.rows, pass.depth - t), stored = piece(pass.x, tile.x, 0);
  for (Index row = rows.begin; row < rows.end; ++row) {
    prefetch(pass, tile, t, slice + t, row);
    const Index at = (row - tile.loaded_rows.begin) * rings.pitch;
    const Rows adjoining = {centre + at, centre + at - (row > 0 ? rings.pitch : 0),
                            centre + at + (row < pass.rows.size - 1 ? rings.pitch : 0), below + at,
                            above + at};
    update_row(pass.stencil, adjoining, heat + at, t < pass.depth ? out + at : rings.result(),
               length(tile.loaded_x));
    if (t == pass.depth)
      std::copy_n(rings.result() + stored.begin - tile.loaded_x.begin, length(stored),
                  pass.next + slice * pass.slices.stride + row * pass.rows.stride + stored.begin);
  }
}

void run_tile(const Pass& pass, Index number, Rings& rings) {
  const Index x = number % pass.x.pieces, rows = number / pass.x.pieces % pass.rows.pieces;
  const Tile tile = {x, rows, number / (pass.x.pieces * pass.rows.pieces), piece(pass.x, x, pass.depth),
                     piece(pass.rows, rows, pass.depth)};
  const Index end = piece(pass.slices, tile.slices, 0).end + pass.depth;
  for (Index front = piece(pass.slices, tile.slices, pass.depth).begin; front < end; ++front) {
    if (front < pass.slices.size) load_slice(pass, tile, front, rings);
    for (Index t = 1; t <= pass.depth; ++t) {
      const Range needed = piece(pass.slices, tile.slices, pass.depth - t);
      if (front - t >= needed.begin && front - t < needed.end) advance_slice(pass, tile, t, front - t, rings);
    }
  }
}

}  // namespace

extern "C" int hotspot_pass(void* const* args, void* /*stream*/) {
  const Pass pass = plan_pass(args);
  const Index tiles = pass.x.pieces * pass.rows.pieces * pass.slices.pieces;
#pragma omp parallel if (tiles > 1)
  {
    Rings rings(pass);
#pragma omp for schedule(dynamic) nowait
    for (Index tile = 0; tile < tiles; ++tile) run_tile(pass, tile, rings);
  }
  return 0;
}

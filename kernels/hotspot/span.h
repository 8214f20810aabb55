// Pieces of an axis that overlap by a margin, so that each can take several steps alone.
#pragma once

using Index = long long;

// A tile along one axis: it loads from `start` on, and stores [begin, end).
struct Span {
  Index start, begin, end;

  __device__ bool stores(Index position) const { return position >= begin && position < end; }
};

// A cell on a tile's edge is its own neighbour. That is right on the grid's edge, so the last tile moves back
// to end there; elsewhere it spoils one cell of the margin a step.
__device__ inline Span tile_span(Index tile, Index tiles, Index size, int width, int margin) {
  const Index start = tile * (width - 2 * margin);
  return {size >= width ? min(start, size - width) : start, tile == 0 ? 0 : start + margin,
          tile == tiles - 1 ? size : start + width - margin};
}

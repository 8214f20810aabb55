// Pieces of an axis that overlap by a margin, so that each can take several steps alone.
#pragma once

// A tile along one axis: it loads from `start` on, and stores [begin, end).
template <typename Int>
struct Span {
  Int start, begin, end;

  __device__ bool stores(Int position) const { return position >= begin && position < end; }
};

// A cell on a tile's edge is its own neighbour. That is right on the grid's edge, so the last tile moves back
// to end there; elsewhere it spoils one cell of the margin a step.
template <typename Int>
__device__ Span<Int> tile_span(Int tile, Int tiles, Int size, int width, int margin) {
  const Int start = tile * (width - 2 * margin);
  return {size >= width ? min(start, size - width) : start, tile == 0 ? 0 : start + margin,
          tile == tiles - 1 ? size : start + width - margin};
}

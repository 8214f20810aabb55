// DEPTH steps in one pass over memory, for a grid that does not fit on the chip.
//
// Tiling: a block takes a tile of 4 LANES cells along x by ROWS * THREAD_ROWS rows, and streams a chunk of
// slices through it. Slices are y and rows are z in a shallow grid, whose tile holds every row; in a deep
// grid it is the other way round. A thread keeps 4 x ROWS cells of each of the DEPTH time levels in
// registers, every level one slice behind the last. x neighbours come by shuffle and row neighbours through
// shared memory, with one barrier a slice, while the next AHEAD slices are being copied in. Tiles and chunks
// overlap by the depth, and compute that margin twice.
//
// Limit: memory bandwidth, at 12 / DEPTH bytes a cell and step plus the margins. Registers bound the depth:
// a cell of the tile takes three for each level.

#include "ptx.h"
#include "span.h"

using Index = long long;

// The slice that stands in for one outside [0, size). A mirrored field stays mirrored as it evolves, so its
// end slices see themselves as neighbours at every level with no test in the inner loop.
__device__ inline Index mirror(Index position, Index size) {
  while (position < 0 || position >= size) position = position < 0 ? -1 - position : 2 * size - 1 - position;
  return position;
}

struct Quad {
  float at[4];

  Quad() = default;
  __device__ Quad(float4 cells) : at{cells.x, cells.y, cells.z, cells.w} {}
  __device__ operator float4() const { return {at[0], at[1], at[2], at[3]}; }
};

// Moves a thread's cells between the grid and shared memory. Where rows are not ALIGNED to 16 bytes, a thread
// moves every LANES-th cell of its row instead of its own four, so that accesses still coalesce. A NARROW
// grid ends inside the tile, and its row starts again beyond that: those cells have no weight, but must be
// finite.
template <int LANES, int THREADS, int ROWS, bool ALIGNED, bool NARROW>
struct Mover {
  Index origin, row_stride;
  int column[4];
  unsigned stored = 0;  // bit 4 * j + i: the tile stores cell i of the thread's row j

  __device__ Mover(Span<Index> span_x, Span<Index> span_rows, Index nx, Index stride) : row_stride(stride) {
    const Index x = span_x.start + 4 * (threadIdx.x % LANES);
    const Index row = span_rows.start + ROWS * (threadIdx.x / LANES);
    origin = row * row_stride + x;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      column[i] = NARROW ? int(x + spread(i)) % int(nx) - x : spread(i);
#pragma unroll
      for (int j = 0; j < ROWS; ++j)
        if (span_x.stores(x + spread(i)) && span_rows.stores(row + j)) stored |= 1U << (4 * j + i);
    }
  }

  __device__ static int spread(int i) { return ALIGNED ? i : i * LANES - 3 * int(threadIdx.x % LANES); }

  __device__ void fetch(const float* slice, float4* stage, int rows) const {
    const float* cells = slice + origin;
#pragma unroll
    for (int j = 0; j < ROWS; ++j, cells += row_stride, stage += THREADS) {
      if (j >= rows) break;
      if constexpr (ALIGNED) {
        start_copy(stage, reinterpret_cast<const float4*>(cells + column[0]));
      } else {
#pragma unroll
        for (int i = 0; i < 4; ++i)
          start_copy(reinterpret_cast<float*>(stage) + spread(i),
                     cells + (NARROW ? Index{column[i]} : spread(0) + Index{i * LANES}));
      }
    }
  }

  __device__ void store(const Quad (&patch)[ROWS], float4* stage, float* slice) const {
    if constexpr (!ALIGNED) {
#pragma unroll
      for (int j = 0; j < ROWS; ++j) stage[j * THREADS] = patch[j];
      __syncwarp();
    }
    float* cells = slice + origin;
#pragma unroll
    for (int j = 0; j < ROWS; ++j, cells += row_stride, stage += THREADS) {
      if constexpr (ALIGNED) {
        // A plain assignment would be split into four stores.
        if (stored >> 4 * j & 1) __stwb(reinterpret_cast<float4*>(cells), patch[j]);
      } else {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
          const float cell = reinterpret_cast<float*>(stage)[spread(i)];
          if (stored >> (4 * j + i) & 1) (cells + spread(0))[i * LANES] = cell;
        }
      }
    }
  }
};

// What a thread remembers of one time level between slices.
template <int ROWS>
struct Level {
  Quad previous[ROWS];  // the last slice that came in
  Quad partial[ROWS];   // its next value, less the following slice and other threads' rows
  Quad heat[ROWS];      // s P + ambient, for the slice that comes in now
};

struct Weights {
  float centre[4], west[4], east[4], row, slice;
};

// A cell at either end of the tile's `width` folds the missing neighbour's weight into its own.
template <int LANES, bool NARROW>
__device__ inline Weights thread_weights(int width, float c0, float cx, float c_row, float c_slice) {
  Weights weight = {{}, {}, {}, c_row, c_slice};
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int x = 4 * (threadIdx.x % LANES) + i;
    const bool first = i == 0 && x == 0, last = (NARROW || i == 3) && x >= width - 1;
    weight.west[i] = first ? 0 : cx;
    weight.east[i] = last ? 0 : cx;
    weight.centre[i] = first && last ? c0 + 2 * cx : first || last ? c0 + cx : c0;
  }
  return weight;
}

// Takes one slice of a level in `value`, and leaves there the next level of the slice before it. `above` and
// `below` are the rows that adjoin the thread's in that earlier slice.
template <int LANES, int LAST_ROWS, int ROWS>
__device__ __forceinline__ void advance(Level<ROWS>& level, Quad (&value)[ROWS], Quad above, Quad below,
                                        const Weights& weight, int own_rows) {
  Quad finished[ROWS];
#pragma unroll
  for (int j = 0; j < ROWS; ++j) {
    const float (&cell)[4] = value[j].at;
    const float west = __shfl_up_sync(~0U, cell[3], 1, LANES);
    const float east = __shfl_down_sync(~0U, cell[0], 1, LANES);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      float sum = level.partial[j].at[i];
      if (j == 0) sum += weight.row * above.at[i];
      if (j == ROWS - 1) sum += weight.row * below.at[i];
      finished[j].at[i] = sum + weight.slice * cell[i];

      sum = level.heat[j].at[i] + weight.slice * level.previous[j].at[i];
      if (j > 0) sum += weight.row * value[j - 1].at[i];
      if (j < ROWS - 1)
        sum += weight.row * (j + 1 == LAST_ROWS && own_rows < ROWS ? cell[i] : value[j + 1].at[i]);
      if (i > 0) sum += weight.west[i] * cell[i - 1];
      if (i < 3) sum += weight.east[i] * cell[i + 1];
      sum += weight.centre[i] * cell[i];
      if (i == 0) sum += weight.west[i] * west;
      if (i == 3) sum += weight.east[i] * east;
      level.partial[j].at[i] = sum;
    }
  }
#pragma unroll
  for (int j = 0; j < ROWS; ++j) {
    level.previous[j] = value[j];
    value[j] = finished[j];
  }
}

// Both margins are at least DEPTH, and MARGIN_X is a multiple of 4. BLOCKS share a multiprocessor.
// A tile that holds every row may leave its last threads with only LAST_ROWS.
template <int DEPTH, int MARGIN_X, int MARGIN_ROWS, int LANES, int THREAD_ROWS, int ROWS, int LAST_ROWS,
          int AHEAD, int BLOCKS, bool ALIGNED, bool NARROW>
__global__ void __launch_bounds__(LANES* THREAD_ROWS, BLOCKS)
    hotspot_stream(const float* power, const float* temp, float* next, Index nx, Index rows, Index row_stride,
                   Index slices, Index slice_stride, unsigned tiles_x, unsigned tiles_across, int chunk,
                   float c0, float cx, float c_row, float c_slice, float s, float ambient) {
  constexpr int THREADS = LANES * THREAD_ROWS;
  constexpr int PATCHES = ROWS * THREADS;
  constexpr int EDGES = (ROWS > 1 ? 2 : 1) * THREADS;
  extern __shared__ float4 shared[];
  float4* const stages = shared + threadIdx.x;               // [AHEAD + 1][temp, power][ROWS][THREADS]
  float4* const edges = shared + (AHEAD + 1) * 2 * PATCHES;  // [parity][DEPTH][top, bottom][THREADS]

  const unsigned tile_row = blockIdx.x / tiles_x;
  const Mover<LANES, THREADS, ROWS, ALIGNED, NARROW> mover(
      tile_span<Index>(blockIdx.x % tiles_x, tiles_x, nx, 4 * LANES, MARGIN_X),
      tile_span<Index>(tile_row % tiles_across, tiles_across, rows, ROWS * THREAD_ROWS, MARGIN_ROWS), nx,
      row_stride);
  const Index first_slice = Index{tile_row / tiles_across} * chunk;
  const int turns = min(Index{chunk}, slices - first_slice) + 2 * DEPTH;

  const Weights weight = thread_weights<LANES, NARROW>(NARROW ? nx : 4 * LANES, c0, cx, c_row, c_slice);
  const int top = threadIdx.x, bottom = top + EDGES - THREADS;
  const int above = top >= LANES ? bottom - LANES : top;
  const int below = top < THREADS - LANES ? top + LANES : bottom;
  const int own_rows = top < THREADS - LANES ? ROWS : LAST_ROWS;

  // `slice` walks the mirrored axis: it rests for a turn at either end, then goes back.
  Index slice = mirror(first_slice - DEPTH, slices);
  int direction = mirror(first_slice - DEPTH + 1, slices) - slice;
  if (direction == 0) direction = slice == 0 ? -1 : 1;
  int stage = 0;
  const auto fetch_slice = [&](bool needed) {
    if (needed) {
      mover.fetch(temp + slice * slice_stride, stages + stage * 2 * PATCHES, own_rows);
      mover.fetch(power + slice * slice_stride, stages + (stage * 2 + 1) * PATCHES, own_rows);
    }
    end_copy_group();
    stage = stage == AHEAD ? 0 : stage + 1;
    if (slice + direction < 0 || slice + direction >= slices)
      direction = -direction;
    else
      slice += direction;
  };

  Level<ROWS> levels[DEPTH] = {};
  const auto take_turn = [&](int turn, int parity, bool filling) {
    if (!ALIGNED) __syncwarp();  // other lanes have read the stage that is filled next
    fetch_slice(turn + AHEAD < turns);
    wait_for_copies<AHEAD>();
    __syncthreads();

    float4* const arrived = stages + stage * 2 * PATCHES;
    Quad value[ROWS];
#pragma unroll
    for (int j = 0; j < ROWS; ++j) {
#pragma unroll
      for (int t = DEPTH - 1; t > 0; --t) levels[t].heat[j] = levels[t - 1].heat[j];
      value[j] = arrived[j * THREADS];
      const Quad watts = arrived[PATCHES + j * THREADS];
#pragma unroll
      for (int i = 0; i < 4; ++i) levels[0].heat[j].at[i] = s * watts.at[i] + ambient;
    }

    const float4* const old_edges = edges + (1 - parity) * DEPTH * EDGES;
    float4* const new_edges = edges + parity * DEPTH * EDGES;
#pragma unroll
    for (int t = 0; t < DEPTH; ++t) {
      if (filling && turn < 2 * t) break;  // nothing valid has reached this level yet
      Quad row_above = levels[t].previous[0], row_below = levels[t].previous[ROWS - 1];
      if constexpr (THREAD_ROWS > 1) {
        row_above = old_edges[t * EDGES + above];
        row_below = old_edges[t * EDGES + below];
        new_edges[t * EDGES + top] = value[0];
        if (ROWS > 1) new_edges[t * EDGES + bottom] = value[ROWS - 1];
      }
      advance<LANES, LAST_ROWS>(levels[t], value, row_above, row_below, weight, own_rows);
    }
    if (!filling && turn >= 2 * DEPTH)
      mover.store(value, arrived, next + (first_slice + turn - 2 * DEPTH) * slice_stride);
  };

  wait_for_previous_launch();
  for (int turn = 0; turn < AHEAD; ++turn) fetch_slice(turn < turns);
  int turn = 0;
#pragma unroll 1
  for (; turn < 2 * DEPTH - 2; ++turn) take_turn(turn, turn % 2, true);
  // Two turns a pass make the parity a constant, and halve the moves that shift `heat` down the levels.
#pragma unroll 1
  for (; turn < turns; turn += 2) {
    take_turn(turn, 0, false);
    if (turn + 1 == turns) break;
    take_turn(turn + 1, 1, false);
  }
}

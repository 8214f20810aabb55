// Tiling: a block owns kTileRows x kTileColumns of c and walks along k in slices of DEPTH, through shared
// memory. A thread keeps ROWS x COLUMNS sums in registers. With PREFETCH, it loads its part of the next
// slice while it works on this one.
// Limit: float32 multiply-adds with large thread tiles, shared-memory bandwidth with small ones.
constexpr int kThreads = THREADS_X * THREADS_Y;
constexpr int kTileRows = THREADS_Y * ROWS;
constexpr int kTileColumns = THREADS_X * COLUMNS;
constexpr int kUnroll = UNROLL;

// One thread's share of a HEIGHT x WIDTH window of a matrix, on its way to shared memory.
template <int HEIGHT, int WIDTH>
struct Window {
  static constexpr int kCount = (HEIGHT * WIDTH + kThreads - 1) / kThreads;
  float values[kCount];

  template <typename Action>
  __device__ void for_each(Action action) {
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      const unsigned place = i * kThreads + threadIdx.y * THREADS_X + threadIdx.x;
      if (HEIGHT * WIDTH % kThreads == 0 || place < HEIGHT * WIDTH)
        action(values[i], place / WIDTH, place % WIDTH);
    }
  }

  // Elements outside the matrix read as zero.
  __device__ void load(const float* matrix, int height, int width, int top, int left) {
    for_each([&](float& value, int y, int x) {
      const bool inside = top + y < height && left + x < width;
      value = inside ? matrix[static_cast<long long>(top + y) * width + left + x] : 0;
    });
  }
};

// Where in the tile a thread's i-th row or column lies. Runs of up to four make 16-byte shared loads, and
// interleaving the threads' runs avoids bank conflicts.
template <int COUNT, int THREADS>
__device__ int tile_index(int thread, int i) {
  constexpr int kRun = COUNT % 4 == 0 ? 4 : COUNT;
  return (i / kRun * THREADS + thread) * kRun + i % kRun;
}

__global__ void __launch_bounds__(kThreads) matmul_tiled(int m, int n, int k, const float* __restrict__ a,
                                                         const float* __restrict__ b, float* __restrict__ c) {
  __shared__ __align__(16) float a_slice[DEPTH][kTileRows + PADDING];  // transposed
  __shared__ __align__(16) float b_slice[DEPTH][kTileColumns];
  const int top = blockIdx.y * kTileRows;
  const int left = blockIdx.x * kTileColumns;
  const auto row = [](int i) { return tile_index<ROWS, THREADS_Y>(threadIdx.y, i); };
  const auto column = [](int j) { return tile_index<COLUMNS, THREADS_X>(threadIdx.x, j); };

  Window<kTileRows, DEPTH> a_window;
  Window<DEPTH, kTileColumns> b_window;
  const auto load = [&](int start) {
    a_window.load(a, m, k, top, start);
    b_window.load(b, k, n, start, left);
  };

  float sums[ROWS][COLUMNS] = {};
  if (PREFETCH) load(0);
  for (int start = 0; start < k; start += DEPTH) {
    if (!PREFETCH) load(start);
    a_window.for_each([&](float value, int y, int x) { a_slice[x][y] = value; });
    b_window.for_each([&](float value, int y, int x) { b_slice[y][x] = value; });
    __syncthreads();
    if (PREFETCH) load(start + DEPTH);
#pragma unroll kUnroll
    for (int d = 0; d < DEPTH; ++d) {
#pragma unroll
      for (int i = 0; i < ROWS; ++i) {
#pragma unroll
        for (int j = 0; j < COLUMNS; ++j) sums[i][j] += a_slice[d][row(i)] * b_slice[d][column(j)];
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < ROWS; ++i) {
#pragma unroll
    for (int j = 0; j < COLUMNS; ++j) {
      const int y = top + row(i);
      const int x = left + column(j);
      if (y < m && x < n) c[static_cast<long long>(y) * n + x] = sums[i][j];
    }
  }
}

// Tiling: a block loads its part of the image, border included, into shared memory. A thread computes ROWS
// results in a column, so each value that it reads serves several of them.
// Limit: float32 multiply-adds. All threads want the same weight at once, which suits constant memory.
__constant__ float filter[TAPS][TAPS];

template <int THREADS_X, int THREADS_Y, int ROWS>
__global__ void convolve(int width, int height, const float* image, float* result) {
  constexpr int kTileWidth = THREADS_X + TAPS - 1;
  constexpr int kTileHeight = THREADS_Y * ROWS + TAPS - 1;
  extern __shared__ float tile[];
  const int left = blockIdx.x * THREADS_X;
  const int top = blockIdx.y * THREADS_Y * ROWS;
  const int image_width = width + TAPS - 1;
  for (int i = threadIdx.y * THREADS_X + threadIdx.x; i < kTileWidth * kTileHeight;
       i += THREADS_X * THREADS_Y) {
    const int x = left + i % kTileWidth;
    const long long y = top + i / kTileWidth;
    tile[i] = x < image_width && y < height + TAPS - 1 ? image[y * image_width + x] : 0;
  }
  __syncthreads();

  const float* corner = tile + threadIdx.y * ROWS * kTileWidth + threadIdx.x;
  float sums[ROWS] = {};
#pragma unroll
  for (int dx = 0; dx < TAPS; ++dx) {
#pragma unroll
    for (int dy = 0; dy < TAPS; ++dy) {
#pragma unroll
      for (int row = 0; row < ROWS; ++row) sums[row] += filter[dy][dx] * corner[(row + dy) * kTileWidth + dx];
    }
  }

  const int x = left + threadIdx.x;
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    const long long y = top + threadIdx.y * ROWS + row;
    if (x < width && y < height) result[y * width + x] = sums[row];
  }
}

__global__ void convolve_float64(int width, int height, const float* image, const float* weights,
                                 float* result) {
  const long long x = blockIdx.x * blockDim.x + threadIdx.x;
  const long long y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  double sum = 0;
  for (int i = 0; i < TAPS * TAPS; ++i) {
    sum += static_cast<double>(weights[i]) * image[(y + i / TAPS) * (width + TAPS - 1) + x + i % TAPS];
  }
  result[y * width + x] = static_cast<float>(sum);
}

// Tiling: the grid strides over the input, and each block writes one sum. Blocks are whole warps.
// Limit: read bandwidth, which takes several loads in flight a thread.
constexpr int kWarp = 32;
constexpr int kLoads = 8;

__device__ long long warp_sum(long long value) {
  for (int distance = kWarp / 2; distance > 0; distance /= 2) value += __shfl_down_sync(~0u, value, distance);
  return value;
}

template <typename T>
__global__ void __launch_bounds__(1024) sum_blocks(long long n, const T* values, long long* sums) {
  const long long tile = blockDim.x * kLoads;
  long long sum = 0;
#pragma unroll 1
  for (long long first = blockIdx.x * tile + threadIdx.x; first < n; first += gridDim.x * tile) {
#pragma unroll
    for (int k = 0; k < kLoads; ++k) {
      const long long i = first + k * blockDim.x;
      sum += i < n ? values[i] : 0;
    }
  }

  __shared__ long long warp_sums[kWarp];
  sum = warp_sum(sum);
  if (threadIdx.x % kWarp == 0) warp_sums[threadIdx.x / kWarp] = sum;
  __syncthreads();
  if (threadIdx.x >= kWarp) return;
  sum = warp_sum(threadIdx.x < blockDim.x / kWarp ? warp_sums[threadIdx.x] : 0);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

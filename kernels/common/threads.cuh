// Thread numbers for one-dimensional launches, in 64 bits: the built-in variables wrap at 2^32.
#pragma once

__device__ inline long long global_thread() {
  return static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline long long global_threads() { return static_cast<long long>(gridDim.x) * blockDim.x; }

// Tiling: a thread adds one float4, and the thread after the last whole one adds the floats left over.
// With BURST, a block stores nothing until all its loads have arrived, so its writes reach memory together.
// Limit: memory bandwidth, at 12 bytes an element. One float a thread keeps too few bytes in flight to
// cover the latency of memory. More than one float4 scatters the accesses, which memory serves more slowly.
#include "../common/threads.cuh"

template <int BURST>
__global__ void vector_add_tuned(long long n, const float* __restrict__ a, const float* __restrict__ b,
                                 float* __restrict__ c) {
  const long long first = 4 * global_thread();
  const bool whole = first + 4 <= n;
  float4 sum = {};
  if (whole) {
    const float4 x = *reinterpret_cast<const float4*>(a + first);
    const float4 y = *reinterpret_cast<const float4*>(b + first);
    sum = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
  }
  // The vote is not used. It makes the barrier depend on the loads, which a plain one does not wait for.
  if constexpr (BURST != 0) __syncthreads_or(sum.x > 0);
  if (whole) {
    *reinterpret_cast<float4*>(c + first) = sum;
    return;
  }
#pragma unroll 1
  for (long long i = first; i < n; ++i) c[i] = a[i] + b[i];
}

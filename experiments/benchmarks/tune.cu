// A block adds BLOCK * ITEMS consecutive elements.
constexpr int kUnroll = UNROLL;  // nvcc does not expand a macro inside a pragma.

extern "C" __global__ void tunable_add(int n, const float* a, const float* b, float* c) {
  const int first = blockIdx.x * BLOCK * ITEMS + threadIdx.x;
#pragma unroll kUnroll
  for (int k = 0; k < ITEMS; ++k) {
    const int i = first + k * BLOCK;
    if (i < n) c[i] = a[i] + b[i];
  }
}

__global__ void saxpy(int n, float alpha, const float* x, float* y) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += alpha * x[i];
}

// Issues all of a thread's loads before its first store, so more of them are in flight at once.
template <int ITEMS>
__global__ void saxpy_unrolled(int n, float alpha, const float* x, float* y) {
  const unsigned first = blockIdx.x * blockDim.x * ITEMS + threadIdx.x;
  float sums[ITEMS];
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    const unsigned i = first + k * blockDim.x;
    sums[k] = i < n ? y[i] + alpha * x[i] : 0;
  }
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    const unsigned i = first + k * blockDim.x;
    if (i < n) y[i] = sums[k];
  }
}

__global__ void saxpy_float64(int n, double alpha, const float* x, float* y) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = static_cast<float>(y[i] + alpha * x[i]);
}

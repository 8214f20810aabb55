__global__ void matmul_float64(int m, int n, int k, const float* a, const float* b, float* c) {
  const long long x = blockIdx.x * blockDim.x + threadIdx.x;
  const long long y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= m) return;
  double sum = 0;
  for (long long i = 0; i < k; ++i) sum += static_cast<double>(a[y * k + i]) * b[i * n + x];
  c[y * n + x] = static_cast<float>(sum);
}

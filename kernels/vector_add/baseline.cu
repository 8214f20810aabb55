#include "../common/threads.cuh"

__global__ void vector_add(long long n, const float* a, const float* b, float* c) {
  const long long i = global_thread();
  if (i < n) c[i] = a[i] + b[i];
}

#include "../common/threads.cuh"

__global__ void vector_add_reference(long long n, const float* a, const float* b, float* c) {
  for (long long i = global_thread(); i < n; i += global_threads()) {
    c[i] = static_cast<float>(static_cast<double>(a[i]) + static_cast<double>(b[i]));
  }
}

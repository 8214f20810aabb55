#include "../common/threads.cuh"
#include "pattern.h"

__global__ void triangles_reference(long long n, double dx, double dy, double dz, float* triangles) {
  const double shift[3] = {dx, dy, dz};
  for (long long i = global_thread(); i < 9 * n; i += global_threads()) {
    const int vertex = i % 9 / 3;
    triangles[i] = static_cast<float>(kMove ? triangles[i] + shift[i % 3] : vertex);
  }
}

// `arrays` holds nine arrays, `pitch` elements apart: x, y and z of vertex A, then of B, then of C.
#include "../common/threads.cuh"
#include "pattern.h"

__global__ void triangles_soa(long long n, long long pitch, float dx, float dy, float dz, float* arrays) {
  const long long i = global_thread();
  if (i >= n) return;
  const float shift[3] = {dx, dy, dz};
  // All loads come first: the compiler cannot tell that the arrays are disjoint, so it would not move a
  // load past a store.
  float values[9];
#pragma unroll
  for (int k = 0; k < 9; ++k) values[k] = kMove ? arrays[k * pitch + i] + shift[k % 3] : k / 3;
#pragma unroll
  for (int k = 0; k < 9; ++k) arrays[k * pitch + i] = values[k];
}

__global__ void split_triangles(long long n, long long pitch, const float* triangles, float* arrays) {
  const long long i = global_thread();
  if (i < 9 * n) arrays[i % 9 * pitch + i / 9] = triangles[i];
}

__global__ void join_triangles(long long n, long long pitch, const float* arrays, float* triangles) {
  const long long i = global_thread();
  if (i < 9 * n) triangles[i] = arrays[i % 9 * pitch + i / 9];
}

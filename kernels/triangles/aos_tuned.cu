// Tiling: the triangles are one run of 9 n floats. A block owns blockDim.x * VECTORS consecutive float4,
// and a thread every blockDim.x-th of them. A float's place in its triangle follows from its index.
// Limit: memory bandwidth, for writing 36 bytes a triangle (set) or reading and writing them (move).
#include "pattern.h"

// The new value of the float `place` floats after the start of some triangle.
__device__ inline float updated(float old, unsigned place, float3 shift) {
  if constexpr (kMove) {
    const unsigned axis = place % 3;
    return old + (axis == 0 ? shift.x : axis == 1 ? shift.y : shift.z);
  } else {
    return place / 3 % 3;
  }
}

template <int VECTORS>
__global__ void triangles_aos_tuned(long long n, float dx, float dy, float dz, float* triangles) {
  const float3 shift = {dx, dy, dz};
  const long long vectors = 9 * n / 4;
  const unsigned tile = blockDim.x * VECTORS;
  const long long first = static_cast<long long>(blockIdx.x) * tile + threadIdx.x;
  // Equal to 4 * first modulo 9, without 64-bit division.
  const unsigned first_place = 4 * (blockIdx.x % 9 * tile + threadIdx.x);
  auto* data = reinterpret_cast<float4*>(triangles);

  float4 old[VECTORS] = {};
#pragma unroll
  for (int k = 0; k < VECTORS; ++k) {
    const long long i = first + k * blockDim.x;
    if (kMove && i < vectors) old[k] = data[i];
  }
#pragma unroll
  for (int k = 0; k < VECTORS; ++k) {
    const long long i = first + k * blockDim.x;
    unsigned place = first_place + 4 * k * blockDim.x;
    if (i < vectors) {
      data[i] = {updated(old[k].x, place, shift), updated(old[k].y, place + 1, shift),
                 updated(old[k].z, place + 2, shift), updated(old[k].w, place + 3, shift)};
    } else if (i == vectors) {
#pragma unroll 1
      for (long long rest = 4 * i; rest < 9 * n; ++rest) {
        triangles[rest] = updated(triangles[rest], place++, shift);
      }
    }
  }
}

#include "../common/threads.cuh"
#include "pattern.h"

struct Triangle {
  float3 a, b, c;
};

// Neighbouring threads are 36 bytes apart, so each of a warp's nine stores is spread over 36 sectors.
__global__ void triangles_aos(long long n, float dx, float dy, float dz, float* triangles) {
  const long long i = global_thread();
  if (i >= n) return;
  Triangle& triangle = reinterpret_cast<Triangle*>(triangles)[i];
  if constexpr (kMove) {
    const auto moved = [=](float3 vertex) { return float3{vertex.x + dx, vertex.y + dy, vertex.z + dz}; };
    triangle = {moved(triangle.a), moved(triangle.b), moved(triangle.c)};
  } else {
    triangle = {{0, 0, 0}, {1, 1, 1}, {2, 2, 2}};
  }
}

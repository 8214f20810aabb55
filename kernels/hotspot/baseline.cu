// The textbook kernel: one launch a step. A thread owns an (x, y) column and walks up z with three values in
// registers. Each step moves 12 bytes a cell, so memory bandwidth is the limit.

__global__ void hotspot_step(const float* __restrict__ power, const float* __restrict__ temp,
                             float* __restrict__ next, long long nx, long long ny, long long nz, float c0,
                             float cx, float cy, float cz, float s, float ambient) {
  const long long x = 1LL * blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= nx) return;
  const long long layer = nx * ny;
  // One pass, unless ny needs more than the 65,535 blocks that a grid has along y.
  for (long long y = blockIdx.y * blockDim.y + threadIdx.y; y < ny; y += gridDim.y * blockDim.y) {
    const int west = x > 0 ? -1 : 0;
    const int east = x < nx - 1 ? 1 : 0;
    const long long north = y > 0 ? -nx : 0;
    const long long south = y < ny - 1 ? nx : 0;
    long long cell = y * nx + x;
    float centre = temp[cell];
    float below = centre;
    const auto advance = [&](float above) {
      next[cell] = c0 * centre + cx * (temp[cell + west] + temp[cell + east]) +
                   cy * (temp[cell + north] + temp[cell + south]) + cz * (below + above) + s * power[cell] +
                   ambient;
      below = centre;
      centre = above;
      cell += layer;
    };
    for (long long z = 1; z < nz; ++z) advance(temp[cell + layer]);
    advance(centre);
  }
}

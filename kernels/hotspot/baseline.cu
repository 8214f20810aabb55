// The textbook kernel: one launch a step. A thread owns an (x, y) column and walks up z with three values in
// registers. Each step moves 12 bytes a cell, so memory bandwidth is the limit.

// Index is 32 bits wherever the grid allows: 64 bits would cost up to a quarter of the speed.
template <typename Index>
__global__ void hotspot_step(const float* __restrict__ power, const float* __restrict__ temp,
                             float* __restrict__ next, Index nx, Index ny, Index nz, float c0, float cx,
                             float cy, float cz, float s, float ambient) {
  const Index x = Index(blockIdx.x) * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 blocks along y, so more rows carry on along z.
  const Index y = (Index(blockIdx.z) * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (x >= nx || y >= ny) return;

  const Index layer = nx * ny;
  Index cell = y * nx + x;
  Index west = x > 0 ? cell - 1 : cell, east = x < nx - 1 ? cell + 1 : cell;
  Index north = y > 0 ? cell - nx : cell, south = y < ny - 1 ? cell + nx : cell;
  float centre = temp[cell], below = centre;
  for (Index z = 0; z < nz; ++z) {
    const float above = z < nz - 1 ? temp[cell + layer] : centre;
    next[cell] = c0 * centre + cx * (temp[west] + temp[east]) + cy * (temp[north] + temp[south]) +
                 cz * (below + above) + s * power[cell] + ambient;
    below = centre;
    centre = above;
    cell += layer, west += layer, east += layer, north += layer, south += layer;
  }
}

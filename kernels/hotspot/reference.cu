// The float64 reference: one thread a cell, and no indexing shared with the kernels that it checks.

template <typename From, typename To>
__global__ void hotspot_convert(long long cells, const From* from, To* to) {
  const long long cell = 1LL * blockIdx.x * blockDim.x + threadIdx.x;
  if (cell < cells) to[cell] = static_cast<To>(from[cell]);
}

__global__ void hotspot_reference(const float* power, const double* temp, double* next, long long nx,
                                  long long ny, long long nz, double c0, double cx, double cy, double cz,
                                  double s, double ambient) {
  const long long cell = 1LL * blockIdx.x * blockDim.x + threadIdx.x;
  if (cell >= nx * ny * nz) return;
  const auto neighbours = [&](long long stride, long long size) {
    const long long position = cell / stride % size;
    return temp[position > 0 ? cell - stride : cell] + temp[position < size - 1 ? cell + stride : cell];
  };
  next[cell] = c0 * temp[cell] + cx * neighbours(1, nx) + cy * neighbours(nx, ny) +
               cz * neighbours(nx * ny, nz) + s * power[cell] + ambient;
}

constexpr int kTerms = 8;

// Constant exponents let the compiler drop most of powf's special cases.
__device__ float factor(int k, float t9) {
  switch (k) {
    case 0:
      return powf(t9, 0.0f);
    case 1:
      return powf(t9, -1.0f);
    case 2:
      return powf(t9, -1.0f / 3);
    case 3:
      return powf(t9, 1.0f / 3);
    case 4:
      return powf(t9, 1.0f);
    case 5:
      return powf(t9, 5.0f / 3);
    case 6:
      return logf(t9);
    default:
      return powf(t9, 3.0f);
  }
}

// `log_rate` must be zero on entry.
__global__ void rates(long long nsets, long long ncells, const float* coeff, const float* temp,
                      float* log_rate) {
  const long long first_set = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
  const long long set_stride = static_cast<long long>(gridDim.x) * blockDim.x;
  for (long long set = first_set; set < nsets; set += set_stride) {
    for (long long cell = blockIdx.y * blockDim.y + threadIdx.y; cell < ncells;
         cell += gridDim.y * blockDim.y) {
      const float t9 = temp[cell] * 1e-9f;
      for (int k = blockIdx.z * blockDim.z + threadIdx.z; k < kTerms; k += gridDim.z * blockDim.z) {
        atomicAdd(&log_rate[set * ncells + cell], coeff[set * kTerms + k] * factor(k, t9));
      }
    }
  }
}

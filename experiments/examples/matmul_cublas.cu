// A `call` gets a buffer's address, or the address of an integer argument's int64_t. It returns 0 on success.
#include <cublas_v2.h>

#include <cstdint>

static cublasHandle_t handle;  // Each case has its own copy of this library.

extern "C" int open_cublas(void* const*, void* stream) {
  const cublasStatus_t created = cublasCreate(&handle);
  return created ? created : cublasSetStream(handle, static_cast<cudaStream_t>(stream));
}

extern "C" int close_cublas(void* const*, void*) { return cublasDestroy(handle); }

extern "C" int matmul_cublas(void* const* args, void*) {
  const auto m = *static_cast<const std::int64_t*>(args[0]);
  const auto n = *static_cast<const std::int64_t*>(args[1]);
  const auto k = *static_cast<const std::int64_t*>(args[2]);
  const auto* a = static_cast<const float*>(args[3]);
  const auto* b = static_cast<const float*>(args[4]);
  auto* c = static_cast<float*>(args[5]);
  const float alpha = 1;
  const float beta = 0;
  // cuBLAS sees each matrix transposed, so the factors change places.
  return cublasSgemm_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &alpha, b, n, a, k, &beta, c, n);
}

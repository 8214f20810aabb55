#include <cublas_v2.h>

#include "../common/arguments.h"
#include "../common/threads.cuh"
#include "powers.h"

namespace {

cublasHandle_t handle;

__global__ void tabulate(long long ncells, const float* temp, float* powers) {
  const long long cell = global_thread();
  if (cell < ncells) tabulate_cell(cell, ncells, temp, powers);
}

}  // namespace

extern "C" int open_cublas(void* const* /*args*/, void* stream) {
  if (const cublasStatus_t status = cublasCreate(&handle)) return status;
  return cublasSetStream(handle, static_cast<cudaStream_t>(stream));
}

extern "C" int close_cublas(void* const* /*args*/, void* /*stream*/) { return cublasDestroy(handle); }

extern "C" int rates_cublas(void* const* args, void* stream) {
  const std::int64_t nsets = integer_argument(args, 0);
  const std::int64_t ncells = integer_argument(args, 1);
  const auto* coeff = buffer_argument<const float>(args, 2);
  const auto* temp = buffer_argument<const float>(args, 3);
  auto* powers = buffer_argument<float>(args, 4);
  auto* log_rate = buffer_argument<float>(args, 5);

  constexpr int kThreads = 256;
  const auto blocks = static_cast<unsigned>((ncells + kThreads - 1) / kThreads);
  tabulate<<<blocks, kThreads, 0, static_cast<cudaStream_t>(stream)>>>(ncells, temp, powers);
  if (const cudaError_t error = cudaGetLastError()) return error;

  // cuBLAS is column-major, so this forms the transpose of coeff * powers.
  const float one = 1;
  const float zero = 0;
  return cublasSgemm_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, ncells, nsets, kTerms, &one, powers, ncells, coeff,
                        kTerms, &zero, log_rate, ncells);
}

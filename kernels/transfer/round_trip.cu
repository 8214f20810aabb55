#include "../common/arguments.h"
#include "../common/threads.cuh"

namespace {

__global__ void accumulate(long long n, const int* a, int* b) {
  const long long i = global_thread();
  if (i < n) b[i] += a[i];
}

}  // namespace

// Everything runs on the default stream, which orders the kernel between the copies.
extern "C" int round_trip(void* const* args, void* /*stream*/) {
  const std::int64_t n = integer_argument(args, 0);
  const std::int64_t copies = integer_argument(args, 1);
  auto* a = buffer_argument<int>(args, 2);
  auto* b = buffer_argument<int>(args, 3);
  auto* far_a = buffer_argument<int>(args, 4);
  auto* far_b = buffer_argument<int>(args, 5);
  const std::size_t bytes = n * sizeof(int);

  for (std::int64_t i = 0; i < copies; ++i) {
    if (const cudaError_t error = cudaMemcpy(far_a, a, bytes, cudaMemcpyHostToDevice)) return error;
    if (const cudaError_t error = cudaMemcpy(far_b, b, bytes, cudaMemcpyHostToDevice)) return error;
  }
  constexpr int kThreads = 256;
  accumulate<<<static_cast<unsigned>((n + kThreads - 1) / kThreads), kThreads>>>(n, far_a, far_b);
  if (const cudaError_t error = cudaGetLastError()) return error;
  for (std::int64_t i = 0; i < copies; ++i) {
    if (const cudaError_t error = cudaMemcpy(a, far_a, bytes, cudaMemcpyDeviceToHost)) return error;
    if (const cudaError_t error = cudaMemcpy(b, far_b, bytes, cudaMemcpyDeviceToHost)) return error;
  }
  return cudaSuccess;
}

// The runner's own kernels. They are compiled at run time, for the GPU at hand, with contraction off.
#include "../../data/element.h"
#include "support.h"

using namespace runner;

namespace {

__device__ long long first_element() { return blockIdx.x * static_cast<long long>(blockDim.x) + threadIdx.x; }
__device__ long long all_threads() { return gridDim.x * static_cast<long long>(blockDim.x); }

__device__ Bits now_ns() {
  Bits time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

template <class T>
__device__ void add_from_warp(T* total, T value) {
  for (int lanes = 16; lanes > 0; lanes /= 2) value += __shfl_down_sync(~0U, value, lanes);
  if (threadIdx.x % 32 == 0 && value != 0) atomicAdd(total, value);
}

__device__ __forceinline__ void inspect_all(const Inspection& job, Findings& found) {
#pragma unroll 2
  for (long long i = first_element(); i < job.got.count; i += all_threads()) inspect_element(job, i, found);
}

}  // namespace

extern "C" __global__ void runner_generate(View view, Generator generator) {
  for (long long i = first_element(); i < view.count; i += all_threads())
    put(view, i, generate(generator, view.type, i));
}

extern "C" __global__ void runner_inspect(Inspection job, Findings* total) {
  Findings found;
  if (job.got.type == Type::kFloat32 &&
      (job.expected.data == nullptr || job.expected.type == Type::kFloat32)) {
    job.got.type = job.expected.type = Type::kFloat32;  // as constants, which fold the switches away
    inspect_all(job, found);
  } else {
    inspect_all(job, found);
  }
  for (long long i = first_element(); i < job.guard_bytes; i += all_threads()) inspect_guard(job, i, found);

  // Atomics on one address take turns, and one from each warp would take longer than hashing a few megabytes.
  __shared__ Bits digest;
  if (threadIdx.x == 0) digest = 0;
  __syncthreads();
  add_from_warp(&digest, found.digest);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(&total->digest, digest);
  if (job.measure) add_from_warp(&total->squares, found.squares);
  if (!__any_sync(~0U, (found.wrong | found.not_finite | found.written_before | found.written_after) != 0))
    return;
  add_from_warp(&total->wrong, found.wrong);
  add_from_warp(&total->not_finite, found.not_finite);
  add_from_warp(&total->written_before, found.written_before);
  add_from_warp(&total->written_after, found.written_after);
  if (found.wrong != 0) atomicMin(&total->first_wrong, found.first_wrong);
}

// Fills L2 with clean lines of zeros. Writing instead would leave dirty lines for the timed kernel to evict.
extern "C" __global__ void runner_flush(uint4* zeros, long long count) {
  unsigned any = 0;
#pragma unroll 4
  for (long long i = first_element(); i < count; i += all_threads()) {
    const uint4 words = __ldcg(zeros + i);
    any |= words.x | words.y | words.z | words.w;
  }
  if (any != 0) zeros->x = 0;  // keeps the loads alive
}

// Holds the stream until the host has queued the sample behind it, and never for longer than `patience_ns`.
extern "C" __global__ void runner_gate(cuda::GateState* state, unsigned number, Bits patience_ns) {
  const Bits start = now_ns();
  while (patience_ns > 0 && static_cast<int>(state->opened - number) < 0) {
    if (now_ns() - start > patience_ns) {
      state->expired = 1;
      return;
    }
  }
}

// Marks a sample's end in a trace.
extern "C" __global__ void runner_end() {}

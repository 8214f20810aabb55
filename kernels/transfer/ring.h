// A ring of pinned slots, two for each of several threads. While the GPU works on one of a thread's slots,
// the thread fills or empties the other. Slots are not shared, so threads meet only to take the next job.
#pragma once

#include <cuda_runtime.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

class Ring {
 public:
  cudaError_t open(std::int64_t threads, std::int64_t streams, std::int64_t slot_bytes) {
    if (std::min({threads, streams, slot_bytes}) < 1) return cudaErrorInvalidValue;
    if (const cudaError_t error = cudaGetDevice(&device_)) return error;
    slot_bytes_ = slot_bytes;
    const std::int64_t pitch = (slot_bytes + kPageBytes - 1) / kPageBytes * kPageBytes;
    if (const cudaError_t error = cudaMallocHost(&memory_, kDepth * threads * pitch)) return error;
    for (std::int64_t i = 0; i < kDepth * threads; ++i) {
      cudaEvent_t done = nullptr;
      if (const cudaError_t error = cudaEventCreateWithFlags(&done, cudaEventDisableTiming)) return error;
      slots_.push_back({memory_ + i * pitch, done});
    }
    for (std::int64_t i = 0; i < streams; ++i) {
      cudaStream_t stream = nullptr;
      if (const cudaError_t error = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)) return error;
      streams_.push_back(stream);
    }
    return cudaSuccess;
  }

  // Not a destructor: a static's would run after the CUDA runtime has shut down.
  cudaError_t close() {
    // Idle OpenMP threads would crash if their runtime were unloaded with this library.
    omp_pause_resource_all(omp_pause_soft);
    for (const Slot& slot : slots_) cudaEventDestroy(slot.done);
    for (cudaStream_t stream : streams_) cudaStreamDestroy(stream);
    const cudaError_t error = cudaFreeHost(memory_);
    *this = {};
    return error;
  }

  std::int64_t slot_bytes() const { return slot_bytes_; }

  // For each job below `jobs`, calls `start(job, slot, stream)`, which queues work and returns a cudaError_t,
  // and once that work is done, `finish(job, slot)`. Jobs take the streams in turn. Returns when all have
  // finished.
  template <typename Start, typename Finish>
  cudaError_t run(std::int64_t jobs, const Start& start, const Finish& finish) const {
    const auto threads = static_cast<int>(std::min<std::int64_t>(slots_.size() / kDepth, jobs));
    std::atomic<std::int64_t> next_job = 0;
    int failure = cudaSuccess;
#pragma omp parallel num_threads(threads) reduction(max : failure)
    failure = serve(&slots_[kDepth * omp_get_thread_num()], next_job, jobs, start, finish);
    return static_cast<cudaError_t>(failure);
  }

 private:
  struct Slot {
    std::uint8_t* memory;
    cudaEvent_t done;
  };

  static constexpr int kDepth = 2;
  static constexpr std::int64_t kPageBytes = 4096;

  template <typename Start, typename Finish>
  cudaError_t serve(const Slot* slots, std::atomic<std::int64_t>& next_job, std::int64_t jobs,
                    const Start& start, const Finish& finish) const {
    if (const cudaError_t error = cudaSetDevice(device_)) return error;
    std::int64_t held[kDepth];  // each slot's job; `jobs` or more for none
    std::fill_n(held, kDepth, jobs);
    for (int i = 0, idle_turns = 0; idle_turns < kDepth; i = (i + 1) % kDepth) {
      if (held[i] < jobs) {
        if (const cudaError_t error = cudaEventSynchronize(slots[i].done)) return error;
        finish(held[i], slots[i].memory);
      }
      held[i] = next_job++;
      if (held[i] >= jobs) {
        ++idle_turns;
        continue;
      }
      cudaStream_t stream = streams_[held[i] % streams_.size()];
      if (const cudaError_t error = start(held[i], slots[i].memory, stream)) return error;
      if (const cudaError_t error = cudaEventRecord(slots[i].done, stream)) return error;
    }
    return cudaSuccess;
  }

  int device_ = 0;
  std::int64_t slot_bytes_ = 0;
  std::uint8_t* memory_ = nullptr;
  std::vector<Slot> slots_;
  std::vector<cudaStream_t> streams_;
};

// A ring of pinned slots between the host's threads and the GPU. A job takes the next slot: the threads pack
// it, the GPU works on it, and the threads unpack it. They share each job piece by piece, so jobs can be long
// enough to keep the link busy, and little is left to do when the last one lands.
#pragma once

#include <cuda_runtime.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

// What one thread packs or unpacks at a time.
constexpr std::int64_t kPieceBytes = 64 << 10;

class Ring {
 public:
  cudaError_t open(std::int64_t threads, std::int64_t streams, std::int64_t slots, std::int64_t slot_bytes) {
    if (std::min({threads, streams, slots, slot_bytes}) < 1) return cudaErrorInvalidValue;
    threads_ = threads;
    slot_bytes_ = slot_bytes;
    const std::int64_t pitch = (slot_bytes + kPageBytes - 1) / kPageBytes * kPageBytes;
    if (const cudaError_t error = cudaMallocHost(&memory_, slots * pitch)) return error;
    for (std::int64_t i = 0; i < slots; ++i) {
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

  // For each job below `work.jobs()`, calls in this order:
  //   pack(job, piece, slot)    for each piece below `pieces_to_pack(job)`, on any thread;
  //   start(job, slot, stream)  on this thread, to queue the GPU's part and return a cudaError_t;
  //   unpack(job, piece, slot)  for each piece below `pieces_to_unpack(job)`, once that part is done.
  // Jobs take the streams in turn. Returns when all have finished.
  template <typename Work>
  cudaError_t run(const Work& work) {
    const cudaError_t error = Pass<Work>(*this, work).run();
    // The next call takes the slots that have rested longest. The GPU writes at half the speed to one that
    // is still in a core's cache.
    std::rotate(slots_.begin(), slots_.begin() + work.jobs() % slots_.size(), slots_.end());
    return error;
  }

 private:
  struct Slot {
    std::uint8_t* memory;
    cudaEvent_t done;
  };

  template <typename Work>
  class Pass;

  static constexpr std::int64_t kPageBytes = 4096;

  std::int64_t threads_ = 0;
  std::int64_t slot_bytes_ = 0;
  std::uint8_t* memory_ = nullptr;
  std::vector<Slot> slots_;
  std::vector<cudaStream_t> streams_;
};

// One call of `run`. Threads take the tasks in order. Only the first calls CUDA: between its tasks, and while
// it waits.
template <typename Work>
class Ring::Pass {
 public:
  Pass(const Ring& ring, const Work& work)
      : ring_(ring), work_(work), jobs_(work.jobs()), slots_(ring.slots_.size()), left_(jobs_) {
    // Each task comes after all that it waits for, so that the earliest unfinished one can always proceed.
    for (std::int64_t job = 0; job < jobs_; ++job) {
      if (job >= slots_) add_tasks(job - slots_, kUnpack, work.pieces_to_unpack(job - slots_));
      add_tasks(job, kPack, work.pieces_to_pack(job));
    }
    for (std::int64_t job = std::max<std::int64_t>(0, jobs_ - slots_); job < jobs_; ++job)
      add_tasks(job, kUnpack, work.pieces_to_unpack(job));
  }

  cudaError_t run() {
    start_next();  // The link need not wait for the threads to wake.
    const auto threads = static_cast<int>(std::clamp<std::int64_t>(tasks_.size() / 2, 1, ring_.threads_));
#pragma omp parallel num_threads(threads)
    serve(omp_get_thread_num() == 0);
    return error_;
  }

 private:
  enum Phase { kPack, kUnpack };
  struct Task {
    std::int64_t job, piece;
    Phase phase;
  };
  struct alignas(64) Left {
    std::atomic<std::int64_t> pieces[2];  // by phase
  };

  void add_tasks(std::int64_t job, Phase phase, std::int64_t pieces) {
    left_[job].pieces[phase] = pieces;
    for (std::int64_t piece = 0; piece < pieces; ++piece) tasks_.push_back({job, piece, phase});
  }

  const Slot& slot_of(std::int64_t job) const { return ring_.slots_[job % slots_]; }
  bool has_slot(std::int64_t job) const {
    return job < slots_ || (landed_ > job - slots_ && left_[job - slots_].pieces[kUnpack] == 0);
  }

  bool start_next() {
    if (error_ || started_ == jobs_ || left_[started_].pieces[kPack] > 0 || !has_slot(started_)) return false;
    const Slot& slot = slot_of(started_);
    cudaStream_t stream = ring_.streams_[started_ % ring_.streams_.size()];
    const cudaError_t error = work_.start(started_++, slot.memory, stream);
    error_ = error ? error : cudaEventRecord(slot.done, stream);
    return true;
  }

  bool land_next() {
    if (error_ || landed_ == started_) return false;
    const cudaError_t state = cudaEventQuery(slot_of(landed_).done);
    if (state == cudaSuccess) ++landed_;
    if (state != cudaErrorNotReady) error_ = state;
    return state == cudaSuccess;
  }

  void drive() {
    for (bool moved = true; moved;) {
      moved = start_next();
      moved |= land_next();
    }
  }

  // False if CUDA has failed.
  template <typename Condition>
  bool wait(bool drives, Condition holds) {
    for (;; std::this_thread::yield()) {
      if (drives) drive();
      if (error_) return false;
      if (holds()) return true;
    }
  }

  void serve(bool drives) {
    for (std::size_t next = taken_++; next < tasks_.size(); next = taken_++) {
      const Task task = tasks_[next];
      if (!wait(drives, [&] { return task.phase == kPack ? has_slot(task.job) : landed_ > task.job; }))
        return;
      if (task.phase == kPack) {
        work_.pack(task.job, task.piece, slot_of(task.job).memory);
      } else {
        work_.unpack(task.job, task.piece, slot_of(task.job).memory);
      }
      --left_[task.job].pieces[task.phase];
    }
    if (drives) wait(true, [&] { return landed_ == jobs_; });
  }

  const Ring& ring_;
  const Work& work_;
  const std::int64_t jobs_;
  const std::int64_t slots_;
  std::vector<Task> tasks_;
  std::vector<Left> left_;
  std::int64_t started_ = 0;
  alignas(64) std::atomic<std::size_t> taken_ = 0;
  alignas(64) std::atomic<std::int64_t> landed_ = 0;
  std::atomic<cudaError_t> error_ = cudaSuccess;
};

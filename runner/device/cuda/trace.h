// The GPU's own start and end times of kernels, copies and fills, from CUPTI's activity records.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace runner::cuda {

class Trace {
 public:
  // Null where CUPTI is missing or another tool is using it.
  static std::unique_ptr<Trace> open();
  ~Trace();

  // Tracing slows long work a little, so it is on only while it is the timer.
  void enable(bool wanted);

  // For each sample since the last call, the time from its first work's start to its last work's end. A
  // sample is what ran between a runner_gate and the next runner_end. The GPU must be idle.
  std::vector<int64_t> take_samples();

 private:
  struct Cupti;
  explicit Trace(std::unique_ptr<Cupti> cupti);

  std::unique_ptr<Cupti> cupti_;
  bool enabled_ = false;
};

}  // namespace runner::cuda

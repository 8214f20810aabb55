// Timing on a GPU. A sample is queued as: reset, flush L2, gate, steps. The gate holds the stream until the
// host has queued the steps, so that the host's pace and stalls stay out of the sample. It always opens by
// itself, so steps that wait for the GPU cannot deadlock; they are found out once and then run without it.
#pragma once

#include <memory>
#include <vector>

#include "device/cuda/gpu.h"
#include "device/cuda/support.h"
#include "device/cuda/trace.h"

namespace runner::cuda {

class Sampler {
 public:
  explicit Sampler(const Gpu& gpu);

  Survey survey(Workload& workload, int64_t first_run_ns);
  Times time(Workload& workload, Timer timer, Cache cache, int64_t samples);
  bool can_trace() { return trace() != nullptr; }

 private:
  using TimeList = std::shared_ptr<std::vector<int64_t>>;

  Trace* trace();
  void prepare(const Workload& workload, Cache cache);
  void queue_sample(const Workload& workload, Timer timer, size_t slot);
  // Adds to `times`, at once or with the next read_trace. False, adding nothing, where a gate gave up.
  bool try_batch(const Workload& workload, Timer timer, Cache cache, size_t samples, const TimeList& times);
  void read_trace();
  int64_t time_on_host(const Workload& workload, Cache cache);

  const Gpu& gpu_;
  Allocation gate_memory_, zeros_;
  GateState* gate_;
  unsigned gates_ = 0;
  std::vector<std::pair<Event, Event>> events_;
  Event opened_, finished_;
  std::optional<std::unique_ptr<Trace>> trace_;
  std::vector<TimeList> awaited_;  // where each traced sample goes; null for one that is void
  size_t traced_steps_ = 0;
};

}  // namespace runner::cuda

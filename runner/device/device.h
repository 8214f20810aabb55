// The one interface between measuring and hardware. Work may be queued; `inspect`, `wait` and asking for
// `Times` finish it. A failure that belongs to the case is a CaseError, any other a MachineError.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compile/unit.h"
#include "device/operations.h"

namespace runner {

using Allocation = std::shared_ptr<void>;

// A sequence that is ready to run. It must not outlive the Code that made it.
struct Actions {
  std::vector<std::function<void()>> operations;
  std::vector<uint32_t> order;
  bool has_calls = false;

  void run() const {
    for (const uint32_t index : order) operations[index]();
  }
};

// Of a case's first timed launch.
struct LaunchFacts {
  Dim3 block{}, grid{};
  int64_t registers = 0, shared_bytes = 0, spill_bytes = 0;
  double occupancy = 0;
};

// A case's compiled units, loaded. Each case has its own, static and constant data included.
class Code {
 public:
  virtual ~Code() = default;
  virtual std::function<void()> prepare(const Operation& operation) = 0;
  virtual LaunchFacts describe(const Launch& launch) = 0;

  Actions prepare_all(const Sequence& sequence);
};

struct Workload {
  std::function<void()> reset;  // before each sample, untimed
  Actions steps;
  std::vector<View> buffers;
  // How long the GPU waits for the host to queue a sample. None: the steps wait for the GPU, so it cannot.
  std::optional<int64_t> patience_ns;
};

struct Survey {
  int64_t time_ns = 0;
  Timer finest_timer = Timer::kHost;  // that times these steps rightly
};

// What the GPU was doing lately.
struct Conditions {
  std::optional<int64_t> sm_clock_mhz, temperature_c;
  std::string throttle;  // the reasons, or empty
  bool shared = false;   // with another process
};

// Gives the samples' times in nanoseconds, once. Reading a GPU's trace costs more than a short sample does,
// so it pays to take many cases' samples before asking for any.
using Times = std::function<std::vector<int64_t>()>;

class Device {
 public:
  virtual ~Device() = default;

  // Throws OutOfMemory.
  virtual Allocation allocate(size_t bytes, Memory memory) = 0;
  virtual void copy(void* to, const View& from) = 0;  // either may be any memory of the host or the device
  virtual void generate(const View& view, const Generator& generator) = 0;
  virtual std::vector<Findings> inspect(std::span<const Inspection> jobs) = 0;
  virtual void wait() = 0;

  virtual std::unique_ptr<Code> load(std::vector<Unit> units, std::vector<Artifact> artifacts) = 0;

  // Finds out how to time a workload whose first run took `first_run_ns` by the host's clock.
  virtual Survey survey(Workload& workload, int64_t first_run_ns) = 0;
  virtual Times time(Workload& workload, Timer timer, Cache cache, int64_t samples) = 0;
  virtual bool has_timer(Timer timer) = 0;
  virtual double tick_ns(Timer timer) = 0;

  // Tells a profiler where the steps begin and end.
  virtual void mark_steps(bool /*inside*/) {}
  virtual Conditions conditions() { return {}; }
  virtual std::optional<double> joules_used() { return std::nullopt; }  // since some fixed moment

  void fill(const View& view, Bits value) { generate(view, {.first = value}); }
};

// Whether this process runs under compute-sanitizer, ncu or the like.
bool under_tool();

}  // namespace runner

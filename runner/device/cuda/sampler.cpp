#include "device/cuda/sampler.h"

#include <cmath>
#include <cstdlib>

#include "base/clock.h"
#include "base/error.h"
#include "base/outcome.h"

namespace runner::cuda {
namespace {

constexpr int64_t kMillisecond = 1'000'000;
constexpr int64_t kLongestPatience = 1000 * kMillisecond;
constexpr size_t kLargestBatch = 64;
// The launch queue holds about a thousand entries, and a host that fills it behind a closed gate would block.
constexpr size_t kMostBehindGate = 400;
// CUPTI's buffers on the device hold a limited number of records between two flushes.
constexpr size_t kMostTraced = 20'000;
constexpr size_t kOwnSteps = 8;  // about what resetting, flushing and marking add to a sample

bool launches_block() {
  const char* blocking = std::getenv("CUDA_LAUNCH_BLOCKING");
  return under_tool() || (blocking != nullptr && std::string_view(blocking) == "1");
}

// A trace would leave out the host's work in steps that wait for the GPU.
Timer finest_for(const Workload& workload) {
  return workload.patience_ns && workload.steps.order.size() < kMostTraced ? Timer::kCupti : Timer::kEvents;
}

}  // namespace

Sampler::Sampler(const Gpu& gpu)
    : gpu_(gpu),
      gate_memory_(gpu.allocate(sizeof(GateState), Memory::kPinned)),
      gate_(new (gate_memory_.get()) GateState{}),
      opened_(make_event(false)),
      finished_(make_event(false)) {}

Trace* Sampler::trace() {
  if (!trace_) trace_ = under_tool() ? nullptr : Trace::open();
  return trace_->get();
}

Survey Sampler::survey(Workload& workload, int64_t first_run_ns) {
  constexpr int64_t kPlainlyLong = 5 * kMillisecond;
  if (workload.steps.has_calls && driver().context_wait == nullptr) return {first_run_ns, Timer::kHost};
  if (launches_block()) return {first_run_ns, Timer::kEvents};

  int64_t queueing_ns = 0;
  if (workload.steps.has_calls) {
    // The first run paid for loading; this one shows how long the host really takes.
    workload.reset();
    gpu_.wait();
    const Stopwatch watch;
    workload.steps.run();
    queueing_ns = watch.nanoseconds();
    gpu_.wait();
  }
  workload.patience_ns = std::min(5 * kMillisecond + 2 * queueing_ns, kLongestPatience);
  if (first_run_ns > kPlainlyLong && !workload.steps.has_calls) return {first_run_ns, finest_for(workload)};

  const int64_t time_ns = time(workload, Timer::kEvents, Cache::kWarm, 1)().at(0);
  const bool traceable = finest_for(workload) == Timer::kCupti;
  // A call that gives the GPU nothing to do works on the host.
  if (traceable && workload.steps.has_calls && can_trace() &&
      time(workload, Timer::kCupti, Cache::kWarm, 1)().at(0) == 0) {
    return {queueing_ns, Timer::kHost};
  }
  return {time_ns, finest_for(workload)};
}

Times Sampler::time(Workload& workload, Timer timer, Cache cache, int64_t samples) {
  if (timer == Timer::kCupti && trace() == nullptr)
    throw MachineError("'timer: cupti' needs CUPTI, which is missing or in use");
  if (timer != Timer::kCupti) read_trace();
  if (trace_ && *trace_) (*trace_)->enable(timer == Timer::kCupti);

  constexpr int kAttempts = 3;
  const size_t largest =
      std::clamp<size_t>(kMostTraced / (workload.steps.order.size() + kOwnSteps), 1, kLargestBatch);
  const auto times = std::make_shared<std::vector<int64_t>>();
  const std::optional<int64_t> usual_patience = workload.patience_ns;
  int failures = 0;
  for (auto left = static_cast<size_t>(samples); left > 0;) {
    const size_t batch = failures > 0 ? 1 : std::min(largest, left);
    if (timer == Timer::kHost) {
      times->push_back(time_on_host(workload, cache));
      --left;
    } else if (try_batch(workload, timer, cache, batch, times)) {
      if (workload.patience_ns) workload.patience_ns = usual_patience;
      failures = 0;
      left -= batch;
    } else if (++failures < kAttempts) {
      workload.patience_ns = std::min(*workload.patience_ns * 3, kLongestPatience);
    } else {
      workload.patience_ns.reset();
    }
  }
  return [this, times] {
    read_trace();
    return std::move(*times);
  };
}

void Sampler::read_trace() {
  if (awaited_.empty()) return;
  gpu_.wait();
  const std::vector<TimeList> lists = std::exchange(awaited_, {});
  traced_steps_ = 0;
  const std::vector<int64_t> samples = trace()->take_samples();
  if (samples.size() != lists.size())
    throw MachineError("CUPTI lost some of its records; use 'timer: events'");
  for (size_t i = 0; i < lists.size(); ++i) {
    if (lists[i]) lists[i]->push_back(samples[i]);
  }
}

void Sampler::prepare(const Workload& workload, Cache cache) {
  workload.reset();
  if (cache == Cache::kWarm) return;
  // Twice the cache's size, since it does not replace strictly the oldest lines.
  const int64_t bytes = 2 * gpu_.facts().l2_bytes;
  if (!zeros_) {
    zeros_ = gpu_.allocate(bytes, Memory::kDevice);
    check(driver().cuMemsetD8Async(address_of(zeros_.get()), 0, bytes, gpu_.stream()), "filling");
  }
  gpu_.launch("runner_flush", bytes / 16, zeros_.get(), bytes / 16);
}

void Sampler::queue_sample(const Workload& workload, Timer timer, size_t slot) {
  const Driver& cuda = driver();
  const Actions& steps = workload.steps;
  const unsigned gate = ++gates_;
  gpu_.launch("runner_gate", 0, gate_, gate, workload.patience_ns.value_or(0));
  if (timer == Timer::kEvents) check(cuda.cuEventRecord(events_[slot].first.get(), gpu_.stream()), "timing");
  // A call may use streams of its own. They too must start after the gate, and end before the sample does.
  if (steps.has_calls) {
    check(cuda.cuEventRecord(opened_.get(), gpu_.stream()), "timing");
    check(cuda.context_wait(gpu_.context(), opened_.get()), "timing");
  }
  // Without a gate, the sample must not start before the host does.
  if (!workload.patience_ns && timer == Timer::kEvents) {
    gpu_.wait();
    check(cuda.cuEventRecord(events_[slot].first.get(), gpu_.stream()), "timing");
  }
  for (size_t i = 0; i < steps.order.size(); ++i) {
    if (i == kMostBehindGate) gate_->opened = gate;
    steps.operations[steps.order[i]]();
  }
  if (steps.has_calls) {
    check(cuda.context_record(gpu_.context(), finished_.get()), "timing");
    check(cuda.cuStreamWaitEvent(gpu_.stream(), finished_.get(), 0), "timing");
  }
  if (timer == Timer::kEvents) {
    check(cuda.cuEventRecord(events_[slot].second.get(), gpu_.stream()), "timing");
  } else {
    gpu_.launch("runner_end", 0);
  }
  gate_->opened = gate;
}

bool Sampler::try_batch(const Workload& workload, Timer timer, Cache cache, size_t samples,
                        const TimeList& times) {
  while (timer == Timer::kEvents && events_.size() < samples)
    events_.emplace_back(make_event(true), make_event(true));
  gate_->expired = 0;
  const Stopwatch queueing;
  for (size_t slot = 0; slot < samples; ++slot) {
    prepare(workload, cache);
    queue_sample(workload, timer, slot);
  }
  // No gate can have given up on so quick a host, and a trace is read later: the GPU need not fall idle here.
  const bool is_sure = timer == Timer::kCupti && 2 * queueing.nanoseconds() < workload.patience_ns;
  if (!is_sure) gpu_.wait();

  const bool valid = gate_->expired == 0;
  if (timer == Timer::kCupti) {
    awaited_.insert(awaited_.end(), samples, valid ? times : nullptr);
    traced_steps_ += samples * (workload.steps.order.size() + kOwnSteps);
    if (traced_steps_ > kMostTraced) read_trace();
  }
  for (size_t slot = 0; valid && timer == Timer::kEvents && slot < samples; ++slot) {
    float milliseconds = 0;
    check(driver().cuEventElapsedTime(&milliseconds, events_[slot].first.get(), events_[slot].second.get()),
          "timing");
    times->push_back(std::llround(static_cast<double>(milliseconds) * kMillisecond));
  }
  return valid;
}

int64_t Sampler::time_on_host(const Workload& workload, Cache cache) {
  prepare(workload, cache);
  gpu_.wait();
  const Stopwatch watch;
  workload.steps.run();
  gpu_.wait();
  return watch.nanoseconds();
}

}  // namespace runner::cuda

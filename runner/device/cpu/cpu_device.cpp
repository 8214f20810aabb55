#include "device/cpu/cpu_device.h"

#include <unistd.h>

#include <fstream>

#include "base/clock.h"
#include "base/outcome.h"
#include "base/process.h"
#include "base/text.h"
#include "device/cpu/host_memory.h"
#include "device/functions.h"

namespace runner {
namespace {

[[noreturn]] void needs_gpu() { throw CaseError(Status::kSkipped, "this needs a CUDA device"); }

class CpuCode final : public Code {
 public:
  CpuCode(Device& device, std::vector<Artifact> artifacts)
      : device_(device), artifacts_(std::move(artifacts)) {}

  std::function<void()> prepare(const Operation& operation) override {
    using Action = std::function<void()>;
    return std::visit(Overloaded{[](const Launch&) -> Action { needs_gpu(); },
                                 [&](const Call& call) -> Action {
                                   return functions_.prepare(call, artifacts_[call.unit], nullptr);
                                 },
                                 [&](const Copy& copy) -> Action {
                                   return [this, copy] { device_.copy(std::get<void*>(copy.to), copy.from); };
                                 },
                                 [&](const Fill& fill) -> Action {
                                   return [this, fill] { device_.fill(fill.view, fill.value); };
                                 }},
                      operation);
  }

  LaunchFacts describe(const Launch&) override { needs_gpu(); }

 private:
  Device& device_;
  std::vector<Artifact> artifacts_;
  Functions functions_;
};

class CpuDevice final : public Device {
 public:
  Allocation allocate(size_t bytes, Memory) override { return allocate_host(bytes); }
  void copy(void* to, const View& from) override { std::memmove(to, from.data, bytes_of(from)); }
  void generate(const View& view, const Generator& generator) override { generate_on_host(view, generator); }
  void wait() override {}

  std::vector<Findings> inspect(std::span<const Inspection> jobs) override {
    std::vector<Findings> findings(jobs.size());
    std::ranges::transform(jobs, findings.begin(), inspect_on_host);
    return findings;
  }

  std::unique_ptr<Code> load(std::vector<Unit>, std::vector<Artifact> artifacts) override {
    return std::make_unique<CpuCode>(*this, std::move(artifacts));
  }

  Survey survey(Workload&, int64_t first_run_ns) override { return {first_run_ns, Timer::kHost}; }

  Times time(Workload& workload, Timer, Cache cache, int64_t samples) override {
    std::vector<int64_t> times(samples);
    for (int64_t& time : times) {
      workload.reset();
      if (cache == Cache::kCold) std::ranges::for_each(workload.buffers, evict_from_caches);
      const Stopwatch watch;
      workload.steps.run();
      time = watch.nanoseconds();
    }
    return [times] { return times; };
  }

  bool has_timer(Timer timer) override { return timer == Timer::kHost; }
  double tick_ns(Timer) override { return host_tick_ns(); }
};

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name"))
      return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
  }
  return system_names().machine;
}

}  // namespace

DeviceFacts cpu_facts() {
  // The limits that only a GPU has keep typical values, so that a kernel's expressions work on both devices.
  DeviceFacts facts = nominal_gpu();
  facts.kind = DeviceKind::kCpu;
  facts.name = processor_name();
  facts.cc = 0;
  facts.sm_count = facts.cpu_threads;
  facts.l2_bytes = std::max({::sysconf(_SC_LEVEL3_CACHE_SIZE), ::sysconf(_SC_LEVEL2_CACHE_SIZE), 1L << 20});
  facts.memory_bytes = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
  return facts;
}

std::unique_ptr<Device> open_cpu() { return std::make_unique<CpuDevice>(); }

}  // namespace runner

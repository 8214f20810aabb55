#include "device/cuda/cuda_device.h"

#include <map>

#include "base/clock.h"
#include "device/cpu/host_memory.h"
#include "device/cuda/cuda_code.h"
#include "device/cuda/monitor.h"
#include "device/cuda/sampler.h"

namespace runner {
namespace cuda {
namespace {

// Buffers are generated and inspected where they are: by kernels, or by the host where the GPU cannot reach
// them.
class CudaDevice final : public Device {
 public:
  CudaDevice(const DeviceFacts& facts, const std::function<Artifact()>& support)
      : monitor_(facts.uuid), gpu_(facts), sampler_(gpu_) {
    gpu_.load_support(support());
  }

  Allocation allocate(size_t bytes, Memory memory) override {
    if (memory != Memory::kPageable) return gpu_.allocate(bytes, memory);
    Allocation host = allocate_host(bytes);
    pageable_[address_of(host.get())] = bytes;
    return {host.get(), [this, host](void* start) { pageable_.erase(address_of(start)); }};
  }

  void copy(void* to, const View& from) override {
    if (is_pageable(to) && is_pageable(from.data)) {
      wait();
      std::memmove(to, from.data, bytes_of(from));
    } else {
      gpu_.copy(to, from.data, bytes_of(from));
    }
  }

  void generate(const View& view, const Generator& generator) override {
    if (view.count == 0) return;
    if (is_pageable(view.data)) {
      wait();
      generate_on_host(view, generator);
    } else if (generator.kind == Generator::Kind::kConstant && size_of(view.type) == 4) {
      check(driver().cuMemsetD32Async(address_of(view.data), generator.first, view.count, gpu_.stream()),
            "filling");
    } else if (generator.kind == Generator::Kind::kConstant &&
               (size_of(view.type) == 1 || generator.first == 0)) {
      check(driver().cuMemsetD8Async(address_of(view.data), generator.first, bytes_of(view), gpu_.stream()),
            "filling");
    } else {
      gpu_.launch("runner_generate", view.count, view, generator);
    }
  }

  std::vector<Findings> inspect(std::span<const Inspection> jobs) override {
    const size_t bytes = jobs.size() * sizeof(Findings);
    if (bytes > findings_room_) {
      findings_room_ = 4 * bytes;
      findings_on_device_ = gpu_.allocate(findings_room_, Memory::kDevice);
      findings_on_host_ = gpu_.allocate(findings_room_, Memory::kPinned);
    }
    const std::span findings(static_cast<Findings*>(findings_on_host_.get()), jobs.size());
    std::ranges::fill(findings, Findings{});
    gpu_.copy(findings_on_device_.get(), findings.data(), bytes);
    std::vector<Allocation> staged;
    std::vector<size_t> for_host;
    for (size_t i = 0; i < jobs.size(); ++i) {
      Inspection job = jobs[i];
      if (is_pageable(job.got.data)) {
        for_host.push_back(i);
        continue;
      }
      for (View* view : {&job.expected, &job.slack}) stage(*view, Memory::kDevice, staged);
      gpu_.launch("runner_inspect", std::max(job.got.count, 1LL), job,
                  static_cast<Findings*>(findings_on_device_.get()) + i);
    }
    gpu_.copy(findings.data(), findings_on_device_.get(), bytes);
    wait();
    for (const size_t i : for_host) {
      Inspection job = jobs[i];
      for (View* view : {&job.expected, &job.slack}) stage(*view, Memory::kPageable, staged);
      wait();
      findings[i] = inspect_on_host(job);
    }
    return {findings.begin(), findings.end()};
  }

  void wait() override { gpu_.wait(); }

  std::unique_ptr<Code> load(std::vector<Unit> units, std::vector<Artifact> artifacts) override {
    return load_code(gpu_, *this, std::move(units), std::move(artifacts));
  }

  Survey survey(Workload& workload, int64_t first_run_ns) override {
    return sampler_.survey(workload, first_run_ns);
  }

  Times time(Workload& workload, Timer timer, Cache cache, int64_t samples) override {
    if (timer != Timer::kHost || cache == Cache::kWarm) return sampler_.time(workload, timer, cache, samples);
    // The host's caches count too where the steps read pageable memory.
    Workload evicting{.reset =
                          [&] {
                            workload.reset();
                            wait();
                            for (const View& buffer : workload.buffers) {
                              if (is_pageable(buffer.data)) evict_from_caches(buffer);
                            }
                          },
                      .steps = workload.steps};
    return sampler_.time(evicting, timer, cache, samples);
  }

  bool has_timer(Timer timer) override { return timer != Timer::kCupti || sampler_.can_trace(); }

  double tick_ns(Timer timer) override {
    constexpr double kGpuTick = 32;
    return timer == Timer::kHost ? host_tick_ns() : kGpuTick;
  }

  void mark_steps(bool inside) override {
    if (under_tool()) driver().library.require<CUresult()>(inside ? "cuProfilerStart" : "cuProfilerStop")();
  }

  Conditions conditions() override { return monitor_.latest(); }
  std::optional<double> joules_used() override { return monitor_.joules_used(); }

 private:
  bool is_pageable(const void* pointer) const {
    const auto after = pageable_.upper_bound(address_of(pointer));
    return after != pageable_.begin() &&
           address_of(pointer) <= std::prev(after)->first + std::prev(after)->second;
  }

  // Points `view` at a copy in `memory`, unless it is on that side already.
  void stage(View& view, Memory memory, std::vector<Allocation>& staged) {
    if (view.data == nullptr || is_pageable(view.data) == (memory == Memory::kPageable)) return;
    copy(staged.emplace_back(allocate(bytes_of(view), memory)).get(), view);
    view.data = staged.back().get();
  }

  Monitor monitor_;
  Gpu gpu_;
  Sampler sampler_;
  std::map<CUdeviceptr, size_t> pageable_;
  Allocation findings_on_device_, findings_on_host_;
  size_t findings_room_ = 0;
};

}  // namespace
}  // namespace cuda

Unit support_unit(const std::string& builtin, const DeviceFacts& gpu) {
  return {.source = builtin + "/runner/device/cuda/support.cu",
          .options = {"--fmad=false"},
          .cc = gpu.cc,
          .portable = gpu.emulated};
}

std::unique_ptr<Device> open_gpu(const DeviceFacts& gpu, const std::function<Artifact()>& support) {
  return std::make_unique<cuda::CudaDevice>(gpu, support);
}

}  // namespace runner

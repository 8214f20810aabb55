#include "measure/energy.h"

#include <atomic>
#include <thread>

#include "base/clock.h"

namespace runner {
namespace {

// The mean power between two steps of the counter, or nothing where it does not move.
std::optional<double> watts_now(Device& device) {
  constexpr double kSettling = 0.2;
  constexpr double kMeasuring = 1;
  constexpr double kGivingUp = 3;
  const Stopwatch watch;
  std::optional<std::pair<double, double>> start;
  for (auto last = device.joules_used(); watch.seconds() < kGivingUp;) {
    const auto joules = device.joules_used();
    const double now = watch.seconds();
    if (joules && joules != std::exchange(last, joules) && now > kSettling) {
      if (!start) start = {now, *joules};
      if (now - start->first >= kMeasuring) return (*joules - start->second) / (now - start->first);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return std::nullopt;
}

// Reading the counter is slow, so another thread does it while this one keeps the GPU busy.
std::optional<double> joules_of(Device& device, int64_t between_waits, const std::function<void()>& work) {
  std::atomic<bool> done = false;
  std::optional<double> watts;
  const std::jthread meter([&] {
    watts = watts_now(device);
    done = true;
  });
  const Stopwatch watch;
  int64_t runs = 0;
  for (; !done; runs += between_waits) {
    for (int64_t i = 0; i < between_waits; ++i) work();
    device.wait();
  }
  return watts ? std::optional(*watts * watch.seconds() / static_cast<double>(runs)) : std::nullopt;
}

}  // namespace

std::optional<double> joules_per_sample(Device& device, const Workload& workload, int64_t sample_ns) {
  if (!device.joules_used()) return std::nullopt;
  const int64_t between_waits = std::clamp<int64_t>(20'000'000 / (sample_ns + 1), 1, 1000);
  const auto resets = joules_of(device, between_waits, workload.reset);
  const auto all = joules_of(device, between_waits, [&] {
    workload.reset();
    if (workload.steps.has_calls) device.wait();
    workload.steps.run();
    if (workload.steps.has_calls) device.wait();
  });
  return all && resets && *all > *resets ? std::optional(*all - *resets) : std::nullopt;
}

}  // namespace runner

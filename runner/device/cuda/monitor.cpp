#include "device/cuda/monitor.h"

#include "base/error.h"
#include "base/library.h"
#include "base/log.h"
#include "base/text.h"

namespace runner::cuda {

// Declared here because some toolkits have no nvml.h. Each function returns 0 for success.
struct Monitor::Nvml {
  using Handle = void*;
  template <class... Parameters>
  using Query = int(Handle, Parameters...);

  Library library{"libnvidia-ml.so.1"};
  Query<int, unsigned*>* clock = library.require<Query<int, unsigned*>>("nvmlDeviceGetClockInfo");
  Query<int, unsigned*>* temperature = library.require<Query<int, unsigned*>>("nvmlDeviceGetTemperature");
  Query<uint64_t*>* throttling =
      library.require<Query<uint64_t*>>("nvmlDeviceGetCurrentClocksThrottleReasons");
  Query<uint64_t*>* millijoules = library.require<Query<uint64_t*>>("nvmlDeviceGetTotalEnergyConsumption");
  Query<unsigned*, void*>* processes =
      library.require<Query<unsigned*, void*>>("nvmlDeviceGetComputeRunningProcesses_v3");
  Handle device = nullptr;

  explicit Nvml(const std::string& uuid) {
    if (library.require<int()>("nvmlInit_v2")() != 0 ||
        library.require<int(const char*, Handle*)>("nvmlDeviceGetHandleByUUID")(uuid.c_str(), &device) != 0) {
      throw MachineError("NVML does not know this GPU");
    }
  }

  Conditions read() const {
    constexpr int kSmClock = 1;
    constexpr int kDieSensor = 0;
    constexpr std::array<std::pair<uint64_t, const char*>, 5> kReasons = {{{0x4, "power cap"},
                                                                           {0x8, "hardware slowdown"},
                                                                           {0x20, "heat"},
                                                                           {0x40, "hardware heat"},
                                                                           {0x80, "power brake"}}};
    Conditions now;
    unsigned value = 0;
    if (clock(device, kSmClock, &value) == 0) now.sm_clock_mhz = value;
    if (temperature(device, kDieSensor, &value) == 0) now.temperature_c = value;
    uint64_t reasons = 0;
    throttling(device, &reasons);
    std::vector<std::string> active;
    for (const auto& [bit, name] : kReasons) {
      if ((reasons & bit) != 0) active.emplace_back(name);
    }
    now.throttle = join(active, ", ");
    // Given no room for the list, it reports the count.
    unsigned count = 0;
    processes(device, &count, nullptr);
    now.shared = count > 1;
    return now;
  }
};

Monitor::Monitor(const std::string& uuid)
    : thread_([this, uuid](const std::stop_token& stop) { watch(stop, uuid); }) {}
Monitor::~Monitor() = default;

void Monitor::watch(const std::stop_token& stop, const std::string& uuid) {
  constexpr std::chrono::milliseconds kPeriod(50);
  std::unique_lock lock(mutex_, std::defer_lock);
  try {
    nvml_ = std::make_unique<Nvml>(uuid);
  } catch (const MachineError& error) {
    log::debug(text("clocks and temperature will not be recorded: {}", error.what()));
  }
  while (!stop.stop_requested()) {
    Conditions now = nvml_ ? nvml_->read() : Conditions{};
    lock.lock();
    latest_ = std::move(now);
    changed_.notify_all();
    changed_.wait_for(lock, stop, kPeriod, [] { return false; });
    lock.unlock();
  }
}

Conditions Monitor::latest() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return latest_.has_value(); });
  return *latest_;
}

std::optional<double> Monitor::joules_used() {
  latest();
  uint64_t millijoules = 0;
  if (!nvml_ || nvml_->millijoules(nvml_->device, &millijoules) != 0) return std::nullopt;
  return static_cast<double>(millijoules) * 1e-3;
}

}  // namespace runner::cuda

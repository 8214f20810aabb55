// The libnvidia-ml.so.1 beside cuda.cpp. With STAND_IN_THROTTLE set, every GPU is held back by its power cap.
#include <cstdint>
#include <cstdlib>

namespace {

constexpr int kNotSupported = 3;

bool is_throttled() { return std::getenv("STAND_IN_THROTTLE") != nullptr; }

template <class T>
int report(T* to, T value) {
  *to = value;
  return 0;
}

}  // namespace

extern "C" {

int nvmlInit_v2() { return 0; }
int nvmlDeviceGetHandleByUUID(const char*, void**) { return 0; }
int nvmlDeviceGetClockInfo(void*, int, unsigned* mhz) { return report(mhz, is_throttled() ? 900U : 1980U); }
int nvmlDeviceGetTemperature(void*, int, unsigned* celsius) { return report(celsius, 41U); }
int nvmlDeviceGetComputeRunningProcesses_v3(void*, unsigned* count, void*) { return report(count, 1U); }
int nvmlDeviceGetTotalEnergyConsumption(void*, uint64_t*) { return kNotSupported; }

int nvmlDeviceGetCurrentClocksThrottleReasons(void*, uint64_t* reasons) {
  constexpr uint64_t kIdle = 0x1;
  constexpr uint64_t kPowerCap = 0x4;
  return report(reasons, is_throttled() ? kPowerCap : kIdle);
}
}

// Clocks, temperature, throttling, other processes and energy, from NVML. A thread reads them, since one
// reading takes longer than a short sample. Without NVML nothing is known, and the run goes on.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "device/device.h"

namespace runner::cuda {

class Monitor {
 public:
  explicit Monitor(const std::string& uuid);
  ~Monitor();

  Conditions latest();
  std::optional<double> joules_used();

 private:
  struct Nvml;
  void watch(const std::stop_token& stop, const std::string& uuid);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::unique_ptr<Nvml> nvml_;
  std::optional<Conditions> latest_;
  std::jthread thread_;
};

}  // namespace runner::cuda

#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace runner {

class Stopwatch {
 public:
  int64_t nanoseconds() const { return std::chrono::nanoseconds(Clock::now() - start_).count(); }
  double seconds() const { return static_cast<double>(nanoseconds()) * 1e-9; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// The least step between two readings of the host's clock.
inline double host_tick_ns() {
  int64_t least = INT64_MAX;
  for (int attempt = 0; attempt < 16; ++attempt) {
    const Stopwatch watch;
    int64_t step = 0;
    while (step == 0) step = watch.nanoseconds();
    least = std::min(least, step);
  }
  return static_cast<double>(least);
}

}  // namespace runner

#pragma once

#include <chrono>

namespace runner {

class Stopwatch {
 public:
  int64_t nanoseconds() const { return std::chrono::nanoseconds(Clock::now() - start_).count(); }
  double seconds() const { return static_cast<double>(nanoseconds()) * 1e-9; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace runner

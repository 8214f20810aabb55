// Seeded random numbers for property tests.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace runner::test {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int64_t roll(int64_t least, int64_t most) { return std::uniform_int_distribution(least, most)(engine_); }
  // From 1 to `most`, with each order of magnitude as likely as the next.
  int64_t magnitude(int64_t most) {
    return std::llround(std::pow(most, std::uniform_real_distribution<>()(engine_)));
  }
  std::vector<int64_t> list() {
    std::vector<int64_t> values(roll(1, 2));
    std::ranges::generate(values, [&] { return roll(1, 30); });
    return values;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace runner::test

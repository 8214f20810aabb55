// A small CPU kernel whose variants each test writes, run through the real binary.
#pragma once

#include <string>
#include <vector>

#include "support/support.h"

namespace runner::test {

// The kernel is y = 2 * x over n floats, with a correct reference called `good`.
class Lab : public Sandbox {
 public:
  // Adds a variant. `body` sees n, x, y, the parameter `p`, and `calls`, which counts its earlier calls.
  void variant(const std::string& name, const std::string& body);

  // Writes lab.yaml and its sources. `experiment` and `kernel` are more top-level and kernel keys.
  void save(const std::string& experiment = "repetitions: 3\n", const std::string& kernel = "") const;

  Outcome run(const std::string& experiment = "repetitions: 3\n", const std::string& kernel = "") const;

  std::string of(const std::string& variant, const std::string& column) const;

  // Any live process but this test's that works in the sandbox.
  bool has_processes() const;

  static constexpr const char* kRight = "for (long i = 0; i < n; ++i) y[i] = 2 * x[i];";

 private:
  std::vector<std::pair<std::string, std::string>> variants_ = {{"good", kRight}};
};

using Words = std::vector<std::string>;

}  // namespace runner::test

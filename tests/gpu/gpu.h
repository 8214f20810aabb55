#pragma once

#include <string>

#include "support/lab.h"

namespace runner::test {

inline bool has_gpu() {
  static const bool found = Sandbox().runner({"list", "devices"}).out.contains("cuda:0");
  if (!found) skip("there is no GPU");
  return found;
}

// Writes gpu.yaml: y = 2 * x over n floats, with `source`, `variants`, and a reference called `good`.
inline void write_gpu_lab(const Sandbox& box, const std::string& source, const std::string& variants,
                          const std::string& experiment) {
  box.write("gpu.cu", R"(
#define EACH for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
__global__ void twice(int n, const float* x, float* y) { EACH y[i] = 2 * x[i]; }
__global__ void spin(long long nanoseconds) {
  long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (now - start < nanoseconds);
}
)" + source);
  std::string indented;
  for (const std::string& line : split(trim(variants), '\n')) indented += "    " + line + "\n";
  box.write("gpu.yaml", text(R"({}
kernel:
  sizes: {{n: 1000}}
  buffers:
    x: {{type: float32, count: n, init: {{uniform: [1, 2]}}}}
    y: {{type: float32, count: n, role: out}}
  reference: good
  variants:
    good: &base {{source: gpu.cu, grid: 4, default: false, steps: [&twice {{launch: twice, args: [n, x, y]}}]}}
{})",
                             experiment, indented));
}

inline std::string of(const Sandbox& box, const std::string& variant, const std::string& column) {
  return box.value(
      text("SELECT {} FROM results WHERE variant = '{}' AND run_id = (SELECT max(run_id) FROM runs)", column,
           variant));
}

}  // namespace runner::test

// The real binary on the made-up GPUs of stand_in/cuda.cpp.
#pragma once

#include "support/lab.h"

namespace runner::test {

class Rig : public Sandbox {
 public:
  // Writes rig.yaml, which has the variants `gpu` and `cpu`. `experiment` is its further keys.
  explicit Rig(const std::string& experiment) {
    write("rig.cu", "__global__ void twice(int n, const float* x, float* y) {}\n");
    // As the reference, it waits at the size 4 for as long as the file `hold` exists, and says so in `held`.
    write("rig.cpp", R"(#include <stdio.h>
#include <unistd.h>
extern "C" int twice(void* const* args, void*) {
  const long n = *(long*)args[0];
  for (; n == 4 && access("hold", F_OK) == 0; usleep(10000)) fclose(fopen("held", "w"));
  for (long i = 0; i < n; ++i) ((float*)args[2])[i] = 2 * ((float*)args[1])[i];
  return 0;
})");
    write("rig.yaml", experiment + R"(
timer: events
kernel:
  sizes: {n: 100}
  buffers:
    x: {type: float32, count: n, init: {uniform: [1, 2]}}
    y: {type: float32, count: n, role: out}
  reference: cpu
  variants:
    gpu: {source: rig.cu, steps: [{launch: twice, args: [n, x, y], cover: n}]}
    cpu: {device: cpu, source: rig.cpp, steps: [{call: twice, args: [n, x, y]}]}
)");
  }

  // `gpus` and `more` are as in stand_in/cuda.cpp.
  static Words machine(const std::string& gpus, Words more = {}) {
    more.push_back("LD_LIBRARY_PATH=" + (runner_binary().parent_path() / "stand-in").string());
    more.push_back("STAND_IN_GPUS=" + gpus);
    return more;
  }

  Outcome on(const std::string& gpus, const Words& words, const Words& more = {}) const {
    return runner(words, machine(gpus, more));
  }
};

}  // namespace runner::test

// Takes an experiment's text as far as plans, which needs no compiler.
#pragma once

#include "experiment/planner.h"
#include "support/support.h"

namespace runner::test {

inline constexpr const char* kSmallKernel = R"(kernel:
  sizes: {n: 1000, m: 1, T: [float32, float64]}
  buffers:
    x: {type: float32, count: n, init: {uniform: [0, 1]}}
    y: {type: float32, count: n, role: out}
  variants:
    a:
      source: k.cu
      params: {ITEMS: 4, DEPTH: 1}
      steps:
        - {launch: k, args: [n, x, y], cover: n}
)";

// "n m ITEMS DEPTH block.x block.y" for each case of the first variant.
inline std::vector<std::string> cases_in(const std::string& yaml) {
  const Sandbox box;
  box.write("k.cu", "");
  const Experiment experiment =
      load_experiment(box.write("e.yaml", yaml), {}, {fs::canonical(box.path()), box.path("none")});
  DataFiles files;
  const Setting setting{experiment, nominal_gpu("sm_90"), files};
  std::vector<std::string> lines;
  for (const Scope& sizes : list_sizes(setting)) {
    const SizePlan size = plan_size(setting, sizes);
    CaseGrid grid(setting, sizes, experiment.selections.at(0), 0);
    for (int64_t index = 0; index < grid.points(); ++index) {
      if (!grid.allows(index)) continue;
      const PlannedCase planned = plan_case(setting, size, grid.at(index));
      std::vector<std::string> words;
      for (const char* name : {"n", "m", "ITEMS", "DEPTH", "block.x", "block.y"})
        words.push_back(to_string(planned.plan.scope.at(name)));
      lines.push_back(join(words, " "));
    }
  }
  return lines;
}

}  // namespace runner::test

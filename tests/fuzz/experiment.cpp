// Any experiment file gives plans or an InputError. The input is added to a sound file, or stands alone after
// a '='.
#include <fstream>

#include "base/embedded.h"
#include "base/text.h"
#include "experiment/planner.h"

namespace runner {

// No built-in kernel is loaded here and nothing is compiled, so what the build embeds is not linked.
std::span<const EmbeddedFile> embedded_files() { return {}; }
BuildFacts build_facts() { return {}; }

namespace {

constexpr const char* kSoundStart = R"(kernel:
  sizes: {n: 1000, T: [float32, int8]}
  buffers:
    x: {type: T, count: n, init: {uniform: [0, 1]}}
    y: {type: T, count: n, role: out}
  variants:
    a:
      source: k.cu
      params: {P: 4}
      steps:
      - {launch: k<T, P>, args: [n, x, y], cover: n}
)";

void plan_ends(const Experiment& experiment) {
  DataFiles files;
  const Setting setting{experiment, nominal_gpu("sm_90"), files};
  const Scope sizes = list_sizes(setting).back();
  const SizePlan size = plan_size(setting, sizes);
  for (const Case& reference : find_references(setting, size)) plan_case(setting, size, reference);
  for (const Selection& selection : experiment.selections) {
    CaseGrid grid(setting, sizes, selection, 0);
    for (const int64_t index : {int64_t{0}, grid.points() - 1}) {
      if (grid.allows(index)) plan_case(setting, size, grid.at(index));
    }
  }
}

}  // namespace
}  // namespace runner

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace runner;
  static const TemporaryFolder folder;
  const fs::path root = fs::canonical(folder.path());
  const std::string content(data, size);
  std::ofstream(root / "k.cu").flush();
  std::ofstream(root / "e.yaml") << (content.starts_with('=') ? content.substr(1) : kSoundStart + content);
  try {
    plan_ends(load_experiment(root / "e.yaml", {}, {root, root / "none"}));
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}

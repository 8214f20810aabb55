#include "device/device.h"

#include <cstdlib>

#include "base/text.h"

namespace runner {

Actions Code::prepare_all(const Sequence& sequence) {
  Actions actions{.order = sequence.order};
  for (const Operation& operation : sequence.operations) {
    actions.operations.push_back(prepare(operation));
    actions.has_calls |= std::holds_alternative<Call>(operation);
  }
  return actions;
}

bool under_tool() {
  return std::ranges::any_of(std::array{"CUDA_INJECTION64_PATH", "NV_SANITIZER_INJECTION_PORT_BASE",
                                        "NV_COMPUTE_PROFILER_PERFWORKS_DIR", "NSYS_PROFILING_SESSION_ID"},
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

}  // namespace runner

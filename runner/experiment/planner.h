// From a case to its plan.
#pragma once

#include <optional>
#include <string>

#include "experiment/cases.h"

namespace runner {

struct PlannedCase {
  Plan plan;
  Scope params;  // all of the variant's, defaults included
  // What sets it apart from the variant's other cases. Equal for the reference and a case that is the
  // reference.
  std::string identity;
  std::optional<std::string> beyond_device;  // the limit that it breaks, where that is plain before compiling
  double bytes = 0;                          // of all its buffers
  bool over_bus = false;                     // a GPU's timed steps use host memory
};

PlannedCase plan_case(const Setting& setting, const SizePlan& size, const Case& chosen);

// Those of the kernel's references that suit this device and size, at their own defaults, the preferred one
// first.
std::vector<Case> find_references(const Setting& setting, const SizePlan& size);

}  // namespace runner

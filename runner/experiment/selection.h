#pragma once

#include <vector>

#include "experiment/experiment.h"

namespace runner {

// Deals an experiment's `launch`, `params` and `where` out to the variants that take them.
std::vector<Selection> select_variants(const Node& experiment, const Kernel& kernel);

}  // namespace runner

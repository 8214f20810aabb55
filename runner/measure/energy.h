#pragma once

#include <optional>

#include "device/device.h"

namespace runner {

// Joules that the whole GPU uses in one sample, with a warm cache; nothing where it has no counter.
// The counter moves about ten times a second, so samples run back to back from one of its steps to another a
// second later. The same is done for the resets alone, and taken off.
std::optional<double> joules_per_sample(Device& device, const Workload& workload, int64_t sample_ns);

}  // namespace runner

#pragma once

#include <span>

#include "run/lane.h"

namespace runner {

// Measures all of a group's sizes, with a lane for each bench, and calls `finished` as each size ends.
// A device that fails leaves its cases to the others; only the last one's failure is thrown.
void tour(Services& services, Group& group, std::span<Bench* const> benches, std::span<const SaveSpec> saves,
          const std::function<void(const SizeAgenda&)>& finished);

}  // namespace runner

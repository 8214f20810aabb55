#pragma once

#include <span>
#include <string>

#include "measure/expectation.h"

namespace runner {

// Checks a trial's last sample: its guards, its inputs and its outputs. Gives the hash of the buffers named
// in `checks`, and throws CaseError where anything is wrong.
std::string verify(Device& device, Trial& trial, std::span<const Check> checks,
                   const std::vector<Expectation>& expectations);

}  // namespace runner

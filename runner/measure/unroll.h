// From a plan's steps to operations, ahead of timing, so that no expression is evaluated within a sample.
#pragma once

#include <map>
#include <string>

#include "device/operations.h"
#include "experiment/plan.h"

namespace runner {

// Which memory each buffer's name stands for. `swap` changes it.
using Binding = std::map<std::string, View>;

inline constexpr size_t kMostStepsRun = 10'000'000;
inline constexpr size_t kMostStepsUnlike = 1'000'000;

// Leaves `binding` as it is after the steps. Throws InputError.
Sequence unroll(const Steps& steps, const Program& program, Binding& binding);

// Finds every mistake in a program's steps, with no device and no memory.
void rehearse(const Program& program);

}  // namespace runner

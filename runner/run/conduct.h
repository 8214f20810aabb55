#pragma once

#include <functional>
#include <span>

#include "run/job.h"

namespace runner {

struct Group;

// Runs a job from start to end, printing each size's table. Gives the exit status.
// `narrow` sees the agenda first, and may take cases, sizes and groups off it.
int conduct(Job& job, const std::function<void(std::vector<Group>&)>& narrow = {});

// Logs how a run's cases ended, and gives the exit status for that.
int sum_up(RunId run, const fs::path& database, std::span<const CaseRecord> records);

// Plans, compiles and rehearses every known case, for a GPU of the recipe's architecture and for the CPU.
// Needs no GPU and stores nothing.
int check(const Job& job);

// Runs a job's one case once, under a tool such as ncu. Gives the tool's exit status.
int profile(const Job& job, std::vector<std::string> tool);

}  // namespace runner

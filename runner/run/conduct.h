#pragma once

#include "run/job.h"

namespace runner {

// Runs a job from start to end, printing each size's table. Gives the exit status.
int conduct(Job& job);

// Plans, compiles and rehearses every known case, for a GPU of the recipe's architecture and for the CPU.
// Needs no GPU and stores nothing.
int check(const Job& job);

// Runs a job's one case once, under a tool such as ncu. Gives the tool's exit status.
int profile(const Job& job, std::vector<std::string> tool);

}  // namespace runner

// Finds bad input before anything is stored, and sets the compilers going.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "run/agenda.h"
#include "run/progress.h"
#include "worker/compile_pool.h"

namespace runner {

struct Preflight {
  std::set<std::string> compilers;
  std::set<std::string> compile_errors;
  std::map<std::string, std::string> dependencies;  // as in an Artifact
  int64_t beyond_device = 0;
};

// Plans every known case and queues its compiles. Then waits for some, and checks their steps against the
// compiled signatures: the references and each variant's first case at each size, or with `progress`, all.
// Throws InputError.
Preflight preflight(const std::vector<Group>& groups, CompilePool& compiles, Progress* progress = nullptr);

// Compiling a case or running a reference may take this long, even where a sample may not.
double patience_of(const Sampling& sampling);

}  // namespace runner

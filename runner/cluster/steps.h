// The two steps that a scheduler runs. Both give an exit status, and can be stopped and repeated at any time.
// `devices`, if given, replaces the submission's --device.
#pragma once

#include <optional>
#include <string>

#include "cluster/folder.h"

namespace runner {

// Measures the cases that `shard` owns and does not have yet, into its own database.
int run_shard(const ShardFolder& folder, int shard, const std::optional<std::string>& devices);

// Merges the shards into the run. Completes it if all are finished, and otherwise prints what is missing.
int gather(const ShardFolder& folder, const std::optional<std::string>& devices);

// Merges the shards into the run, and measures all that is missing in this process.
int finish_here(const ShardFolder& folder, const std::optional<std::string>& devices);

}  // namespace runner

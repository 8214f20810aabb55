#pragma once

#include <string>
#include <vector>

#include "cluster/folder.h"

namespace runner {

// The batch script of both jobs. Its one argument is "shard" or "gather".
std::string job_script(const ShardFolder& folder);

// `words` as a shell must be given them.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace runner

// Slurm, through its own commands. A job is named as `sbatch --parsable` names it: "17" or "17;cluster".
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cluster/folder.h"

namespace runner {

struct SlurmRequest {
  ShardFolder folder;
  std::string name;
  std::vector<std::string> options;  // the user's
};

// Throws InputError for those that would break the array or its gathering.
void check_sbatch_options(const std::vector<std::string>& options);

std::vector<std::string> array_command(const SlurmRequest& request, const std::vector<int>& shards);
std::vector<std::string> gathering_command(const SlurmRequest& request,
                                           const std::vector<std::string>& after);

// Queues `shards`, if any, and the job that gathers: both or neither. Throws MachineError with sbatch's
// words.
std::vector<std::string> queue_jobs(const SlurmRequest& request, const std::vector<int>& shards);

void cancel_jobs(const std::vector<std::string>& jobs);

// How many of the jobs' tasks are in each state, such as "PENDING". Those that have ended are left out.
using Queue = std::map<std::string, int>;
Queue look_at_queue(const std::vector<std::string>& jobs);
std::string queue_text(const Queue& queue);

}  // namespace runner

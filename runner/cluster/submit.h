// A sharded run as its user meets it: submitted, watched and resumed.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "cluster/folder.h"
#include "report/terminal.h"
#include "run/job.h"

namespace runner {

// Checks the experiment as far as this machine can, and stores the run with its archive. Unless the
// submission is for another scheduler, queues its jobs. After a failure nothing is left of the run.
ShardFolder submit(Job& job, Submission submission);

// Checks the same, and prints the job script.
void rehearse_submission(const Job& job, const Submission& submission);

struct Resumption {
  std::optional<std::string> devices;
  std::vector<std::string> sbatch_options;  // if any, they replace the submission's
  bool here = false;
  bool wait = false;
};

// Queues the unfinished shards again, or finishes them here where Slurm has no part in the run. Gives the
// exit status.
int resume_shards(const ShardFolder& folder, const Resumption& resumption);

// Returns when Slurm is done with the run, and prints it. Gives the exit status.
int wait_for_jobs(const ShardFolder& folder);

// The run's gathered cases, and how far its shards are.
void show_shards(std::ostream& out, const ShardFolder& folder, Detail detail);

}  // namespace runner

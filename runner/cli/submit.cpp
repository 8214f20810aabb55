#include "cluster/submit.h"

#include <iostream>

#include "cli/commands.h"
#include "cli/run_options.h"

namespace runner::cli {
namespace {

int submit_file(const Arguments& arguments) {
  const bool prepare = arguments.has("--prepare");
  if (prepare && (arguments.has("--wait") || arguments.has("--dry-run") || arguments.has("SBATCH")))
    throw InputError("--prepare does not use Slurm, so it takes no --wait, --dry-run or sbatch options");
  const auto shards = static_cast<int>(arguments.integer("--shards", 1, kMostShards));
  Job job = fresh_job(arguments.one("--db"), arguments.one("FILE"), arguments.all("--set"));
  apply_run_options(arguments, job);
  const Submission submission{shards, job.recipe.devices, !prepare, arguments.all("SBATCH")};
  if (arguments.has("--dry-run")) {
    rehearse_submission(job, submission);
    return kDone;
  }
  const ShardFolder folder = submit(job, submission);
  if (arguments.has("--wait")) return wait_for_jobs(folder);
  std::cout << folder.uuid << '\n';
  return kDone;
}

}  // namespace

Command submit_command() {
  return {"submit",
          "Runs an experiment on Slurm, as a job array and a job that gathers",
          {{"FILE", "The experiment file", Option::Kind::kRequired},
           {"SBATCH", "After --, options for sbatch", Option::Kind::kValues},
           {"--shards", "How many tasks share the cases", Option::Kind::kValue, "1"},
           {"--wait", "Waits for the jobs, and prints the results", Option::Kind::kFlag},
           {"--dry-run", "Prints the job script, and submits nothing", Option::Kind::kFlag},
           {"--prepare", "Only stores the run, for another scheduler to call shard and gather",
            Option::Kind::kFlag},
           set_option(),
           device_option(),
           arch_option(),
           tag_option()},
          submit_file};
}

}  // namespace runner::cli

#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/run_options.h"
#include "cluster/submit.h"
#include "run/conduct.h"

namespace runner::cli {
namespace {

int resume(const Arguments& arguments) {
  if (arguments.has("--here") && arguments.has("SBATCH"))
    throw InputError("--here does not use Slurm, so it takes no sbatch options");
  if (const auto folder = find_shard_folder(arguments.one("--db"), arguments.one("RUN"))) {
    return resume_shards(*folder, {arguments.maybe("--device"), arguments.all("SBATCH"),
                                   arguments.has("--here"), arguments.has("--wait")});
  }
  Job job = resume_job(arguments.one("--db"), arguments.one("RUN"));
  if (job.run.status == RunStatus::kComplete) {
    log::info(text("run {} is complete; there is nothing to resume", job.run.id));
    return kDone;
  }
  if (arguments.has("SBATCH")) {
    throw InputError(
        text("run {} has no shards here, so '{}' has no meaning", job.run.id, arguments.one("SBATCH")),
        "only a submitted run takes sbatch options");
  }
  apply_run_options(arguments, job);
  return conduct(job);
}

}  // namespace

Command resume_command() {
  return {
      "resume",
      "Finishes an interrupted run from its archive, or submits its missing shards",
      {{"RUN", "A number, a tag or last", Option::Kind::kRequired},
       {"SBATCH", "After --, options for sbatch in place of those that the run had", Option::Kind::kValues},
       {"--wait", "Waits for the jobs of a submitted run", Option::Kind::kFlag},
       {"--here", "Finishes a submitted run on this machine", Option::Kind::kFlag},
       device_option()},
      resume};
}

}  // namespace runner::cli

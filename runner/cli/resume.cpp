#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/run_options.h"
#include "run/conduct.h"

namespace runner::cli {
namespace {

int resume(const Arguments& arguments) {
  Job job = resume_job(arguments.one("--db"), arguments.one("RUN"));
  if (job.run.status == RunStatus::kComplete) {
    log::info(text("run {} is complete; there is nothing to resume", job.run.id));
    return kDone;
  }
  apply_run_options(arguments, job);
  return conduct(job);
}

}  // namespace

Command resume_command() {
  return {"resume",
          "Finishes an interrupted run from its archive",
          {{"RUN", "A number, a tag or last", Option::Kind::kRequired}, device_option()},
          resume};
}

}  // namespace runner::cli

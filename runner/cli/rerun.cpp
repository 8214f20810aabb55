#include "cli/commands.h"
#include "cli/run_options.h"
#include "run/conduct.h"

namespace runner::cli {
namespace {

int rerun(const Arguments& arguments) {
  Job job = rerun_job(arguments.one("--db"), arguments.one("RUN"));
  apply_run_options(arguments, job);
  return conduct(job);
}

}  // namespace

Command rerun_command() {
  return {"rerun",
          "Repeats a run from its archive, executing the code in it",
          {{"RUN", "A number, a tag or last", Option::Kind::kRequired},
           device_option(),
           arch_option(),
           tag_option()},
          rerun};
}

}  // namespace runner::cli

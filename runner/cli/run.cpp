#include "cli/commands.h"
#include "cli/run_options.h"
#include "run/conduct.h"

namespace runner::cli {
namespace {

int run_files(const Arguments& arguments) {
  // All are loaded first, so that a mistake in the last does not show only after the others have run.
  std::vector<Job> jobs;
  for (const std::string& file : arguments.all("FILE")) {
    apply_run_options(arguments,
                      jobs.emplace_back(fresh_job(arguments.one("--db"), file, arguments.all("--set"))));
  }
  int status = kDone;
  for (Job& job : jobs) {
    const int outcome = conduct(job);
    if (status != kFailed && outcome != kDone) status = outcome;
  }
  return status;
}

}  // namespace

Command run_command() {
  return {"run",
          "Runs experiments, checks every answer and stores every sample",
          {experiment_files_option(), set_option(), device_option(), arch_option(), tag_option()},
          run_files};
}

}  // namespace runner::cli

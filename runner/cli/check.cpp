#include "cli/commands.h"
#include "cli/run_options.h"
#include "run/conduct.h"

namespace runner::cli {
namespace {

int check_files(const Arguments& arguments) {
  int status = kDone;
  for (const std::string& file : arguments.all("FILE")) {
    Job job = fresh_job(arguments.one("--db"), file, arguments.all("--set"));
    apply_run_options(arguments, job);
    status = std::max(status, check(job));
  }
  return status;
}

}  // namespace

Command check_command() {
  return {"check",
          "Validates and compiles experiments and counts their cases, with no GPU",
          {experiment_files_option(), set_option(), device_option(), arch_option()},
          check_files};
}

}  // namespace runner::cli

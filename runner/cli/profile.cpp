#include "cli/commands.h"
#include "cli/run_options.h"
#include "run/conduct.h"

namespace runner::cli {
namespace {

int profile_case(const Arguments& arguments) {
  Job job = case_job(arguments.one("--db"), arguments.integer("CASE", 1, INT64_MAX));
  apply_run_options(arguments, job);
  return profile(job, arguments.all("TOOL"));
}

}  // namespace

Command profile_command() {
  return {"profile",
          "Runs one stored case under ncu or compute-sanitizer",
          {{"CASE", "Its case_id", Option::Kind::kRequired},
           {"TOOL", "After --, the tool and its options", Option::Kind::kSome},
           device_option()},
          profile_case};
}

}  // namespace runner::cli

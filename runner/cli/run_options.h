// The options that the commands which run code have in common.
#pragma once

#include "cli/command.h"
#include "run/job.h"

namespace runner::cli {

Option experiment_files_option();
Option set_option();
Option device_option();
Option arch_option();
Option tag_option();

// Those of --device, --arch and --tag that the command has and that were given.
void apply_run_options(const Arguments& arguments, Job& job);

}  // namespace runner::cli

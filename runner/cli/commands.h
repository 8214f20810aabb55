#pragma once

#include "cli/command.h"

namespace runner::cli {

// Those that execute or compile code.
Command run_command();
Command check_command();
Command init_command();
Command rerun_command();
Command resume_command();
Command profile_command();

// Those that spread a run over a cluster.
Command submit_command();
Command shard_command();
Command gather_command();

// Those that only use the database.
Command list_command();
Command show_command();
Command query_command();
Command compare_command();
Command export_command();
Command merge_command();
Command report_command();

Command completion_command();

// All of them, in the order of --help.
std::vector<Command> commands();

}  // namespace runner::cli

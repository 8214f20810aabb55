#pragma once

#include "cli/command.h"

namespace runner::cli {

// Those that execute or compile code.

// Those that only use the database.

}  // namespace runner::cli

// Everything on standard error goes through here, so that log lines and the progress line do not mix.
#pragma once

#include <string_view>

namespace runner::log {

void set_verbose(bool verbose);
void debug(std::string_view message);  // shown with -v
void info(std::string_view message);
void warn(std::string_view message);

// Replaces the progress line; an empty one clears it. Does nothing unless standard error is a terminal.
void progress(std::string_view line);

}  // namespace runner::log

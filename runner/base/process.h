#pragma once

#include <sys/types.h>
#include <sys/utsname.h>

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runner {

// Starts `command`, with no shell and nothing on standard input. Each pair of `descriptors` is one of ours
// and the number that it has in the child. A child with its own group does not get the terminal's Ctrl-C.
pid_t spawn(const std::vector<std::string>& command, const std::vector<std::pair<int, int>>& descriptors,
            bool own_group = false);

// The child's exit status, or 128 plus the signal that ended it.
int wait_for(pid_t child);

struct Finished {
  int status = 0;
  std::string output;  // standard output and error together
};
Finished run_program(const std::vector<std::string>& command);

std::optional<std::filesystem::path> find_program(const std::string& name);
std::filesystem::path own_executable();
utsname system_names();
int usable_cores();

// From here on the first SIGINT or SIGTERM only sets a flag, and the second ends the process.
// A reader of standard output that has left ends nothing.
void catch_interrupts();
void throw_if_interrupted();

}  // namespace runner

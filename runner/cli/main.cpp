#include <iostream>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"

namespace runner::cli {
namespace {

std::vector<Command> commands() {
  return {
      // Those that execute or compile code.

      // Those that only use the database.
      list_command(), show_command(), query_command(), compare_command(), export_command(), merge_command(),
  };
}

int run(const std::vector<std::string>& words) {
  const int status = dispatch(commands(), words);
  if (!std::cout.flush()) throw system_failure("cannot write to standard output");
  return status;
}

}  // namespace
}  // namespace runner::cli

int main(int count, char** words) {
  using namespace runner;
  try {
    return cli::run({words + 1, words + count});
  } catch (const InputError& error) {
    log::info(error.what());
    return kBadInput;
  } catch (const Interrupted& error) {
    log::info(error.what());
    return kInterrupted;
  } catch (const std::exception& error) {
    log::info(text("error: {}", error.what()));
    return kMachineCannot;
  }
}

#include <iostream>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "worker/channel.h"
#include "worker/worker.h"

namespace runner::cli {

std::vector<Command> commands() {
  return {
      // Those that execute or compile code.
      run_command(),
      check_command(),
      init_command(),
      rerun_command(),
      resume_command(),
      profile_command(),

      // Those that spread a run over a cluster.
      submit_command(),
      shard_command(),
      gather_command(),

      // Those that only use the database.
      list_command(),
      show_command(),
      query_command(),
      compare_command(),
      export_command(),
      merge_command(),
      report_command(),

      completion_command(),
  };
}

namespace {

int run(const std::vector<std::string>& words) {
  if (words == std::vector<std::string>{kWorkerFlag}) serve();
  const int status = dispatch(commands(), words);
  if (!std::cout.flush()) throw MachineError("cannot write to standard output");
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

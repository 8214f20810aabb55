#include "init/init.h"

#include <iostream>

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"
#include "cli/commands.h"

namespace runner::cli {
namespace {

int run_init(const Arguments& arguments) {
  catch_interrupts();
  const fs::path source = arguments.one("FILE");
  const std::string output =
      arguments.maybe("--output").value_or(fs::path(source).replace_extension(".yaml"));
  const init::Written written = init::write_experiment(source, arguments.maybe("--kernel"), output);
  std::cout << text("Wrote {} for {}.\n", output, join(written.kernels, ", "));
  if (!written.guessed_macros.empty())
    std::cout << text("Undefined in the source, and taken for macros: {}.\n",
                      join(written.guessed_macros, ", "));
  if (!written.others.empty())
    std::cout << text("Not in it: {}. Use --kernel NAME -o PATH for each.\n", join(written.others, ", "));
  std::cout << text(
      "Next, look over its sizes and counts, and set `reference` to have the answers checked. Then:\n"
      "  runner check {0}\n"
      "  runner {0}\n",
      output);
  return kDone;
}

}  // namespace

Command init_command() {
  return {"init",
          "Writes a first experiment from the signatures of a source's kernels",
          {{"FILE", "A CUDA source", Option::Kind::kRequired},
           {"-o,--output", "The new file; by default FILE with the ending .yaml"},
           {"--kernel", "The kernel to start from; by default the first"}},
          run_init};
}

}  // namespace runner::cli

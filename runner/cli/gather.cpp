#include "cli/commands.h"
#include "cli/run_options.h"
#include "cluster/steps.h"

namespace runner::cli {
namespace {

int gather_shards(const Arguments& arguments) {
  const auto folder = unfinished_shard_folder(arguments.one("--db"), arguments.one("RUN"));
  return folder ? gather(*folder, arguments.maybe("--device")) : kDone;
}

}  // namespace

Command gather_command() {
  return {"gather",
          "Merges a submitted run's shards, and completes it or says what is missing",
          {{"RUN", "A number, a tag, a uuid or last", Option::Kind::kRequired}, device_option()},
          gather_shards};
}

}  // namespace runner::cli

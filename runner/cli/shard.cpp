#include "cli/commands.h"
#include "cli/run_options.h"
#include "cluster/steps.h"

namespace runner::cli {
namespace {

int measure_shard(const Arguments& arguments) {
  const auto shard = static_cast<int>(arguments.integer("INDEX", 0, kMostShards - 1));
  const auto folder = unfinished_shard_folder(arguments.one("--db"), arguments.one("RUN"));
  return folder ? run_shard(*folder, shard, arguments.maybe("--device")) : kDone;
}

}  // namespace

Command shard_command() {
  return {"shard",
          "Measures one shard of a submitted run, or carries it on",
          {{"RUN", "A number, a tag, a uuid or last", Option::Kind::kRequired},
           {"INDEX", "Which shard, from 0", Option::Kind::kRequired},
           device_option()},
          measure_shard};
}

}  // namespace runner::cli

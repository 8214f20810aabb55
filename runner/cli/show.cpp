#include <iostream>

#include "base/error.h"
#include "cli/commands.h"
#include "cluster/submit.h"
#include "report/terminal.h"
#include "store/store.h"

namespace runner::cli {
namespace {

int show(const Arguments& arguments) {
  const Detail detail = arguments.has("--all") ? Detail::kAll : Detail::kBrief;
  if (const auto folder = find_shard_folder(arguments.one("--db"), arguments.one("RUN"))) {
    show_shards(std::cout, *folder, detail);
    return kDone;
  }
  Database database(arguments.one("--db"), Database::Mode::kRead);
  const RunRecord run = find_run(database, arguments.one("RUN"));
  print_run(std::cout, run, read_cases(database, run.id), detail);
  return kDone;
}

}  // namespace

Command show_command() {
  return {"show",
          "Prints a stored run's tables",
          {{"RUN", "A run's number, a tag or last", Option::Kind::kValue, "last"},
           {"--all", "Every case of a long sweep, and whole messages", Option::Kind::kFlag}},
          show};
}

}  // namespace runner::cli

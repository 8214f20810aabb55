#include <iostream>

#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "report/terminal.h"
#include "store/store.h"

namespace runner::cli {
namespace {

void list_runs(const fs::path& path) {
  if (!fs::exists(path)) return log::info(text("no runs yet: there is no database at {}", path.string()));
  Database database(path, Database::Mode::kRead);
  std::vector<RunListing> listings;
  database.read([&] {
    for (const RunRecord& run : read_runs(database)) listings.push_back({run, count_cases(database, run.id)});
  });
  print_runs(std::cout, listings);
}

int list(const Arguments& arguments) {
  list_runs(arguments.one("--db"));
  return kDone;
}

}  // namespace

Command list_command() {
  return {"list",
          "Lists the stored runs",
          {{"WHAT", "What to list", Option::Kind::kRequired, "", {"runs"}}},
          list};
}

}  // namespace runner::cli

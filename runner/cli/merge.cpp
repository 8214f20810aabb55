#include "store/merge.h"

#include <iostream>

#include "base/error.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "cli/commands.h"

namespace runner::cli {
namespace {

int merge(const Arguments& arguments) {
  catch_interrupts();
  const std::vector<fs::path> sources(arguments.all("OTHER").begin(), arguments.all("OTHER").end());
  // A misspelt name is refused before anything is made or copied.
  for (const fs::path& source : sources) const Database checked(source, Database::Mode::kInspect);
  Database database(arguments.one("--db"), Database::Mode::kCreate);
  const Merged merged = merge_databases(database, sources);
  std::cout << text("added {} and {}{}\n", plural(merged.runs, "run"), plural(merged.cases, "case"),
                    merged.updated > 0 ? ", updated " + plural(merged.updated, "case") : "");
  return kDone;
}

}  // namespace

Command merge_command() {
  return {"merge",
          "Adds other databases' runs to this one; twice is the same as once",
          {{"OTHER", "Databases, which stay unchanged", Option::Kind::kSome}},
          merge};
}

}  // namespace runner::cli

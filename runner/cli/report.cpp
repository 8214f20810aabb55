#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "report/html.h"
#include "store/store.h"

namespace runner::cli {
namespace {

std::vector<RunRecord> runs_to_report(Database& database, const std::vector<std::string>& names) {
  std::vector<RunRecord> runs = names.empty() ? read_runs(database) : std::vector<RunRecord>();
  for (const std::string& name : names) {
    RunRecord run = find_run(database, name);
    if (!std::ranges::contains(runs, run.id, &RunRecord::id)) runs.push_back(std::move(run));
  }
  if (runs.empty()) throw InputError(text("{} has no run to report", database.path().string()));
  return runs;
}

int write_report(const Arguments& arguments) {
  const std::string& output = arguments.one("--output");
  check_output(output, "report");

  Database database(arguments.one("--db"), Database::Mode::kRead);
  const std::vector<RunRecord> runs = runs_to_report(database, arguments.all("RUN"));
  write_output(output,
               [&](std::ostream& out) { database.read([&] { write_html_report(out, database, runs); }); });
  if (output != "-") log::info(text("wrote {} to {}", plural(std::ssize(runs), "run"), output));
  return kDone;
}

}  // namespace

Command report_command() {
  return {"report",
          "Writes runs as one HTML file with charts, which works offline",
          {{"RUN", "Numbers, tags or last, earliest first; by default every run", Option::Kind::kValues},
           {"-o,--output", "The file, or - for standard output", Option::Kind::kValue, "report.html"}},
          write_report};
}

}  // namespace runner::cli

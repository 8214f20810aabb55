#include "cluster/census.h"

#include <set>

#include "base/process.h"
#include "base/text.h"
#include "report/table.h"
#include "store/store.h"

namespace runner {
namespace {

// Gives whether a process is at work on that copy of the run.
bool note_cases(const fs::path& path, const std::string& uuid, std::set<CaseKey>& measured) {
  if (!fs::exists(path) || fs::is_empty(path)) return false;
  Database database(path, Database::Mode::kInspect);
  for (const RunRecord& run : read_runs(database)) {
    if (run.uuid != uuid) continue;
    visit_cases(database, run.id,
                [&](const CaseRecord& record) { measured.emplace(record.size_index, record.ordinal); });
    return run.status == RunStatus::kRunning;
  }
  return false;
}

}  // namespace

Census take_census(const ShardFolder& folder) {
  Census census{.shards = read_submission(folder).shards};
  std::set<int> unfinished;
  std::set<CaseKey> measured;
  note_cases(folder.database, folder.uuid, measured);
  for (int shard = 0; shard < census.shards; ++shard) {
    throw_if_interrupted();
    // Having all its cases is not enough: it may still be measuring finalists.
    const bool marked = fs::exists(folder.finished_mark(shard));
    const bool running = note_cases(folder.results(shard), folder.uuid, measured);
    if (running) census.running.push_back(shard);
    if (running || !marked) unfinished.insert(shard);
  }
  if (const auto allotment = read_allotment(folder)) {
    census.cases = std::ssize(allotment->cases);
    for (const AllottedCase& allotted : allotment->cases) {
      if (!measured.contains(allotted.key)) unfinished.insert(census.missing.emplace_back(allotted).shard);
    }
  }
  census.unfinished.assign(unfinished.begin(), unfinished.end());
  return census;
}

void print_census(std::ostream& out, const Census& census) {
  std::string line = text("{} of {} finished", census.shards - std::ssize(census.unfinished),
                          plural(census.shards, "shard"));
  if (!census.running.empty()) line += text(", {} running", census.running.size());
  line += census.cases ? text("; {} of {} measured", *census.cases - std::ssize(census.missing),
                              plural(*census.cases, "case"))
                       : "; the cases are known once a shard has started";
  print_line(out, line, Tone::kHeading);
}

void print_missing(std::ostream& out, const Census& census, Detail detail) {
  constexpr size_t kMostInBrief = 20;
  if (!census.unfinished.empty()) print_line(out, "unfinished shards: " + ranges_text(census.unfinished));
  if (census.missing.empty()) return;
  const size_t shown = std::min(census.missing.size(), detail == Detail::kAll ? SIZE_MAX : kMostInBrief);
  Table table{{{"shard", true}, {"missing case"}}};
  for (const AllottedCase& missing : std::span(census.missing).first(shown))
    table.rows.push_back({{std::to_string(missing.shard), missing.name}});
  print_table(out, table);
  if (shown < census.missing.size())
    print_line(out, text("and {} more, which `runner show --all` lists", census.missing.size() - shown));
}

std::string ranges_text(const std::vector<int>& numbers) {
  std::vector<std::string> ranges;
  for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(numbers[first])
                                   : text("{}-{}", numbers[first], numbers[last]));
  }
  return join(ranges, ",");
}

}  // namespace runner

#include "report/failures.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/ascii.h"
#include "base/text.h"
#include "report/table.h"
#include "report/words.h"

namespace runner {
namespace {

using Group = std::vector<const CaseRecord*>;

constexpr size_t kMostGroups = 12;
constexpr size_t kMostNamed = 3;
constexpr size_t kMostLines = 12;

std::vector<Group> group_alike(std::span<const CaseRecord* const> cases, Detail detail) {
  std::vector<Group> groups;
  std::map<std::tuple<Status, std::string, std::string>, size_t> places;
  for (const CaseRecord* record : cases) {
    std::string gist = record->message.value_or("");
    if (detail == Detail::kBrief)
      std::erase_if(gist, [](char c) { return is_digit(c) || c == '.' || c == '-'; });
    const auto [place, added] = places.try_emplace({record->status, record->variant, gist}, groups.size());
    if (added) groups.emplace_back();
    groups[place->second].push_back(record);
  }
  // Failures come before the cases that were merely skipped.
  std::ranges::stable_partition(groups, [](const Group& group) { return is_failure(group[0]->status); });
  return groups;
}

// Gives whether anything was left out.
bool print_group(std::ostream& out, const Group& group, Detail detail) {
  const CaseRecord& first = *group.front();
  const size_t named = detail == Detail::kAll ? group.size() : std::min(group.size(), kMostNamed);
  std::vector<std::string> names;
  for (const CaseRecord* record : std::span(group).first(named)) {
    names.push_back(case_text(*record) + (record->id != 0 ? text(" (case {})", record->id) : ""));
  }
  if (named < group.size()) names.push_back(text("and {} more", group.size() - named));
  print_line(
      out,
      text("{}: {}", first.status == Status::kOk ? "not timed" : name_of(first.status), join(names, ", ")),
      is_failure(first.status) ? Tone::kBad : Tone::kPlain);
  if (!first.message) return named < group.size();

  std::vector<std::string> lines = split(trim(*first.message), '\n');
  const bool cut = detail == Detail::kBrief && lines.size() > kMostLines;
  if (cut) {
    lines.resize(kMostLines);
    lines.emplace_back("...");
  }
  const bool differ =
      std::ranges::any_of(group, [&](const auto* other) { return other->message != first.message; });
  if (differ) lines.emplace_back("(that is the first; the others differ in their numbers)");
  for (const std::string& line : lines) print_line(out, "  " + line);
  return cut || differ || named < group.size();
}

}  // namespace

void print_failures(std::ostream& out, const RunRecord& run, std::span<const CaseRecord* const> cases,
                    Detail detail) {
  const std::vector<Group> groups = group_alike(cases, detail);
  bool cut = false;
  size_t left_out = 0;
  for (size_t i = 0; i < groups.size(); ++i) {
    if (detail == Detail::kAll || i < kMostGroups) {
      cut |= print_group(out, groups[i], detail);
    } else {
      left_out += groups[i].size();
    }
  }
  if (left_out > 0) print_line(out, text("and {} more that failed or were skipped", left_out));
  if (cut || left_out > 0) print_line(out, text("for every message: runner show {} --all", run.id));
}

}  // namespace runner

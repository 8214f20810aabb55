#include <algorithm>
#include <cmath>
#include <map>
#include <ostream>

#include "base/text.h"
#include "report/comparison.h"
#include "report/table.h"
#include "report/words.h"

namespace runner {
namespace {

using Pairs = std::vector<const CasePair*>;

constexpr size_t kMostRows = 50;

bool outputs_known(const CasePair& pair) {
  return pair.matched() && pair.before->output_hash && pair.after->output_hash;
}
bool output_differs(const CasePair& pair) {
  return outputs_known(pair) && pair.before->output_hash != pair.after->output_hash;
}

// In a long comparison, what matters most: failures, slowdowns, and then the largest changes.
Pairs shortlist(const Comparison& comparison, Detail detail, bool with_outputs) {
  Pairs pairs;
  for (const CasePair& pair : comparison.pairs) pairs.push_back(&pair);
  if (detail == Detail::kAll || pairs.size() <= kMostRows) return pairs;
  std::ranges::partial_sort(pairs, pairs.begin() + kMostRows, std::greater(), [&](const CasePair* pair) {
    return std::tuple(pair->newly_fails(), pair->regressed(), with_outputs && output_differs(*pair),
                      pair->change.verdict == Verdict::kFaster, !pair->matched(),
                      std::abs(std::log(pair->change.ratio.value_or(1))), -pair->either().id);
  });
  pairs.resize(kMostRows);
  return pairs;
}

std::string side_text(const CaseRecord* record) {
  if (record == nullptr) return "-";
  return record->summary ? time_text(record->summary->median) : std::string(name_of(record->status));
}

std::string interval_text(const Interval& interval) {
  constexpr double kMeaningless = 1000;
  return interval.high < kMeaningless ? text("{:.3f} - {:.3f}", interval.low, interval.high) : "very wide";
}

Table table_of(const Comparison& comparison, const Pairs& pairs, bool with_outputs) {
  Table table{{{"sizes", false, true},
               {"case"},
               {text("run {}", comparison.before.id), true},
               {text("run {}", comparison.after.id), true},
               {"ratio", true},
               {"interval", true, true},
               {"verdict"},
               {"output", false, true},
               {"note", false, true}}};
  for (const CasePair* pair : pairs) {
    const Change& change = pair->change;
    const char* output = output_differs(*pair) ? "differs" : "identical";
    const Tone calm = change.verdict == Verdict::kFaster ? Tone::kGood : Tone::kPlain;
    table.rows.push_back(
        {{settings_text(settings_of(pair->either().sizes)), case_text(pair->either()),
          side_text(pair->before), side_text(pair->after), change.ratio ? text("{:.3f}", *change.ratio) : "",
          change.interval ? interval_text(*change.interval) : "", std::string(name_of(change.verdict)),
          with_outputs && outputs_known(*pair) ? output : "", pair->note},
         pair->regressed() ? Tone::kBad : calm});
  }
  return table;
}

std::string title_of(const Comparison& comparison) {
  return text("{} against {}", run_text(comparison.after), run_text(comparison.before));
}

std::vector<std::string> closing_lines(const Comparison& comparison, size_t shown) {
  std::vector<std::string> lines;
  if (shown < comparison.pairs.size()) {
    lines.push_back(text("and {} more; see runner compare {} {} --all", comparison.pairs.size() - shown,
                         comparison.before.id, comparison.after.id));
  }
  std::map<Verdict, size_t> verdicts;
  size_t one_sided = 0;
  for (const CasePair& pair : comparison.pairs)
    ++(pair.matched() ? verdicts[pair.change.verdict] : one_sided);
  std::vector<std::string> counts;
  counts.reserve(verdicts.size());
  for (const auto& [verdict, count] : verdicts) counts.push_back(text("{} {}", count, name_of(verdict)));
  if (one_sided > 0) counts.push_back(text("{} in one run only", one_sided));
  lines.push_back(text("{} (least effect {:g}%; the intervals hold together at {:g}%)",
                       counts.empty() ? "no cases" : join(counts, ", "), 100 * comparison.threshold,
                       100 * kChangeConfidence));
  if (const auto failing = std::ranges::count_if(comparison.pairs, &CasePair::newly_fails); failing > 0) {
    lines.push_back(
        text("{} newly failed; see runner show {}", plural(failing, "case"), comparison.after.id));
  }
  for (const RunRecord* run : {&comparison.before, &comparison.after}) {
    if (run->status == RunStatus::kInterrupted) lines.push_back(text("run {} was interrupted", run->id));
  }
  return lines;
}

void print_plain(std::ostream& out, const Comparison& comparison, Detail detail, bool with_outputs) {
  print_line(out, title_of(comparison), Tone::kHeading);
  for (const std::string& difference : comparison.differences) print_line(out, "  " + difference);
  if (with_outputs && comparison.differences.empty()) print_line(out, "  nothing differs in the machine");
  const Pairs shown = shortlist(comparison, detail, with_outputs);
  print_table(out, table_of(comparison, shown, with_outputs));
  for (const std::string& line : closing_lines(comparison, shown.size())) print_line(out, line);
}

}  // namespace

void print_comparison(std::ostream& out, const Comparison& comparison, Detail detail) {
  print_plain(out, comparison, detail, false);
}

void print_comparison_markdown(std::ostream& out, const Comparison& comparison, Detail detail) {
  out << "### " << markdown_text(title_of(comparison)) << "\n\n";
  for (const std::string& difference : comparison.differences)
    out << "- " << markdown_text(difference) << '\n';
  if (!comparison.differences.empty()) out << '\n';
  const Pairs shown = shortlist(comparison, detail, false);
  print_markdown_table(out, table_of(comparison, shown, false));
  for (const std::string& line : closing_lines(comparison, shown.size()))
    out << '\n' << markdown_text(line) << '\n';
}

void print_rerun(std::ostream& out, const RunRecord& old_run, std::span<const CaseRecord> old_cases,
                 const RunRecord& new_run, std::span<const CaseRecord> new_cases) {
  const Comparison comparison = compare_runs({old_run, old_cases}, {new_run, new_cases}, {});
  print_plain(out, comparison, Detail::kBrief, true);
  const auto known = std::ranges::count_if(comparison.pairs, outputs_known);
  const auto differing = std::ranges::count_if(comparison.pairs, output_differs);
  if (known > 0) print_line(out, text("{} of {} bit-identical", known - differing, plural(known, "output")));
}

}  // namespace runner

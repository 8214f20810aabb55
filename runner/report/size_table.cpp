#include <algorithm>
#include <map>
#include <ostream>
#include <set>

#include "base/text.h"
#include "report/failures.h"
#include "report/ranking.h"
#include "report/table.h"
#include "report/terminal.h"
#include "report/words.h"

namespace runner {
namespace {

constexpr size_t kLongestWhole = 24;
constexpr size_t kFastestShown = 20;

// What the rows of one table have in common.
struct Layout {
  std::set<std::pair<std::string, std::string>> varied;  // variant and parameter
  TimeUnit unit;
};

Layout layout_of(const Ranking& ranking) {
  Layout layout{.unit = unit_for(ranking.by_time.front()->summary->median)};
  std::set<std::pair<std::string_view, std::string_view>> parsed;
  std::map<std::pair<std::string, std::string>, std::string> first_values;
  for (const CaseRecord* record : ranking.timed) {
    if (!parsed.emplace(record->variant, record->params).second) continue;
    for (const auto& [name, value] : settings_of(record->params)) {
      const auto first = first_values.try_emplace({record->variant, name}, value).first;
      if (first->second != value) layout.varied.insert(first->first);
    }
  }
  return layout;
}

Cases shortlist(const Ranking& ranking, Detail detail) {
  if (ranking.timed.size() <= kLongestWhole) return ranking.timed;
  if (detail == Detail::kAll) return ranking.by_time;
  Cases shown;
  for (const CaseRecord* record : ranking.by_time) {
    if (shown.size() < kFastestShown || ranking.leads(*record)) shown.push_back(record);
  }
  return shown;
}

std::string items_text(double per_ns) {
  constexpr std::array kPrefixes = {"", " k", " M", " G", " T", " P"};
  double rate = per_ns * 1e9;
  size_t prefix = 0;
  for (; rate >= 1000 && prefix + 1 < kPrefixes.size(); ++prefix) rate /= 1000;
  return figure_text(rate) + kPrefixes[prefix];
}

std::string why_unverified(const CaseRecord& record) {
  if (record.message) return *record.message;
  if (!record.reference) return "there is no reference to check it against";
  if (*record.reference == record.variant) return "it is the reference, so it was compared only with itself";
  return text("it could not be checked against {}", *record.reference);
}

// Adds to `notes` what the row's marks need explained.
Table::Row row_of(const CaseRecord* record, const Ranking& ranking, const Layout& layout,
                  std::set<std::string>& notes) {
  const Summary& summary = *record->summary;
  const auto in_unit = [&](double ns) { return figure_text(ns / layout.unit.ns); };
  Settings params = settings_of(record->params);
  std::erase_if(params,
                [&](const auto& param) { return !layout.varied.contains({record->variant, param.first}); });

  const auto bandwidth = rate_of(*record, record->bytes);
  const auto flops = rate_of(*record, record->flops);
  const auto items = rate_of(*record, record->items);
  const auto share = share_of_peak(*record);
  const auto speed_up = ranking.speed_up(*record);
  const std::string flattered = bandwidth && record->cache_resident ? "*" : "";
  if (!flattered.empty())
    notes.insert("* the device's cache can hold much of the data, which flatters bandwidth");

  std::vector<std::string> marks;
  for (const auto& [name, meaning] : ranking.marks(*record)) {
    marks.emplace_back(name);
    if (!meaning.empty()) notes.insert(text("{}: {}", name, meaning));
  }
  if (!record->verified)
    notes.insert(text("{} is not verified: {}", record->variant, why_unverified(*record)));

  return {
      {record->id != 0 ? std::to_string(record->id) : "", record->variant, settings_text(params),
       record->block.value_or(""), record->grid.value_or(""), in_unit(summary.median),
       summary.interval ? in_unit(summary.interval->low) + " - " + in_unit(summary.interval->high) : "",
       bandwidth ? figure_text(*bandwidth) + (share ? "" : flattered) : "",
       share ? text("{:.0f}%{}", 100 * *share, flattered) : "", flops && !items ? figure_text(*flops) : "",
       items ? items_text(*items) : "", record->joules ? figure_text(*record->joules) : "",
       speed_up ? figure_text(*speed_up, 3) + "x" : "", record->verified ? "yes" : "no", join(marks, ", ")},
      ranking.is_best(*record) ? Tone::kGood : Tone::kPlain};
}

void print_timed(std::ostream& out, const RunRecord& run, const Ranking& ranking, Detail detail) {
  const Cases& timed = ranking.timed;
  const Layout layout = layout_of(ranking);
  const Cases shown = shortlist(ranking, detail);
  const auto figure = [](std::string heading) { return Table::Column{std::move(heading), true, true}; };
  Table table{{figure("case"),
               {"variant"},
               {"params", false, true},
               figure("block"),
               figure("grid"),
               figure(text("median {}", layout.unit.name)),
               figure("95% interval"),
               figure("GB/s"),
               figure("of peak"),
               figure("GFLOP/s"),
               figure("items/s"),
               figure("joules"),
               figure("speed-up"),
               {"verified"},
               {"", false, true}}};
  std::set<std::string> notes;
  for (const CaseRecord* record : shown) table.rows.push_back(row_of(record, ranking, layout, notes));
  print_table(out, table);

  if (shown.size() < timed.size()) {
    const auto is_tie = [&](const CaseRecord* record) { return ranking.is_tie(*record); };
    const auto ties = std::ranges::count_if(timed, is_tie) - std::ranges::count_if(shown, is_tie);
    print_line(out, text("and {} more{}; see runner show {} --all", timed.size() - shown.size(),
                         ties > 0 ? text(", {} of them tied with the best", ties) : "", run.id));
  }
  for (const std::string& note : notes) print_line(out, note);
}

std::string heading_of(const RunRecord& run, const Ranking& ranking) {
  const Cases& timed = ranking.timed;
  const CaseRecord& first = *(timed.empty() ? ranking.untimed : timed).front();
  const std::string sizes = settings_text(settings_of(first.sizes));
  std::string heading = text("{}{} on {}", run.kernel, sizes.empty() ? "" : " " + sizes, first.device.name);
  std::set<std::string> timers;
  for (const CaseRecord* record : timed) timers.insert(record->timer.value_or("unknown"));
  if (timed.empty()) return heading;
  return text("{} ({} timer, {} cache)", heading, join({timers.begin(), timers.end()}, " and "),
              timed[0]->cache);
}

}  // namespace

void print_sizes(std::ostream& out, const RunRecord& run, std::span<const CaseRecord> cases, Detail detail) {
  for (const auto& [group, ranking] : rank(cases)) {
    print_line(out, heading_of(run, ranking), Tone::kHeading);
    if (!ranking.timed.empty()) print_timed(out, run, ranking, detail);
    print_failures(out, run, ranking.untimed, detail);
    out << '\n';
  }
  out.flush();
}

}  // namespace runner

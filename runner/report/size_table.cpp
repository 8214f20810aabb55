#include <algorithm>
#include <map>
#include <ostream>
#include <set>

#include "base/text.h"
#include "report/failures.h"
#include "report/table.h"
#include "report/terminal.h"
#include "report/words.h"

namespace runner {
namespace {

using Cases = std::vector<const CaseRecord*>;

constexpr size_t kLongestWhole = 24;
constexpr size_t kFastestShown = 20;

double median(const CaseRecord* record) { return record->summary->median; }

// The timed cases of one size on one device model, and what their rows have in common.
struct Ranking {
  Cases by_time;
  const CaseRecord* baseline = nullptr;
  std::set<std::pair<std::string, std::string>> varied;  // variant and parameter
  TimeUnit unit;

  const CaseRecord* best() const { return by_time.front(); }
  bool is_tie(const CaseRecord* record) const {
    return record != best() && (median(record) == median(best()) || tied(*record->summary, *best()->summary));
  }
};

Ranking rank(const Cases& timed) {
  Ranking ranking{timed};
  std::ranges::stable_sort(ranking.by_time, {}, median);
  const auto baseline = std::ranges::find_if(ranking.by_time, &CaseRecord::baseline);
  if (baseline != ranking.by_time.end()) ranking.baseline = *baseline;
  ranking.unit = unit_for(median(ranking.best()));

  std::set<std::pair<std::string_view, std::string_view>> parsed;
  std::map<std::pair<std::string, std::string>, std::string> first_values;
  for (const CaseRecord* record : timed) {
    if (!parsed.emplace(record->variant, record->params).second) continue;
    for (const auto& [name, value] : settings_of(record->params)) {
      const auto first = first_values.try_emplace({record->variant, name}, value).first;
      if (first->second != value) ranking.varied.insert(first->first);
    }
  }
  return ranking;
}

Cases shortlist(const Ranking& ranking, Detail detail) {
  if (detail == Detail::kAll) return ranking.by_time;
  Cases shown;
  std::set<std::string_view> variants;
  for (const CaseRecord* record : ranking.by_time) {
    const bool best_of_variant = variants.insert(record->variant).second;
    if (shown.size() < kFastestShown || best_of_variant || record == ranking.baseline)
      shown.push_back(record);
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
Table::Row row_of(const CaseRecord* record, const Ranking& ranking, std::set<std::string>& notes) {
  const Summary& summary = *record->summary;
  const auto in_unit = [&](double ns) { return figure_text(ns / ranking.unit.ns); };
  Settings params = settings_of(record->params);
  std::erase_if(params,
                [&](const auto& param) { return !ranking.varied.contains({record->variant, param.first}); });

  const auto bandwidth = rate_of(*record, record->bytes);
  const auto flops = rate_of(*record, record->flops);
  const auto items = rate_of(*record, record->items);
  const double peak = record->over_bus ? 0 : record->device.peak_gb_per_s.value_or(0);
  const std::string flattered = bandwidth && record->cache_resident ? "*" : "";
  if (!flattered.empty())
    notes.insert("* the device's cache can hold much of the data, which flatters bandwidth");

  std::vector<std::string> marks;
  const bool best = record == ranking.best() && ranking.by_time.size() > 1;
  if (best) marks.emplace_back("best");
  if (ranking.is_tie(record)) {
    marks.emplace_back("tie");
    notes.insert("tie: cannot be told apart from the best");
  }
  if (!record->settled.value_or(true)) {
    marks.emplace_back("unsettled");
    notes.insert("unsettled: sampling reached its limit before the median was known well");
  }
  if (record->disturbed) {
    marks.emplace_back("disturbed");
    notes.insert("disturbed: the device was throttled or shared during some samples");
  }
  if (!record->verified)
    notes.insert(text("{} is not verified: {}", record->variant, why_unverified(*record)));

  return {{record->id != 0 ? std::to_string(record->id) : "", record->variant, settings_text(params),
           record->block.value_or(""), record->grid.value_or(""), in_unit(summary.median),
           summary.interval ? in_unit(summary.interval->low) + " - " + in_unit(summary.interval->high) : "",
           bandwidth ? figure_text(*bandwidth) + (peak > 0 ? "" : flattered) : "",
           bandwidth && peak > 0 ? text("{:.0f}%{}", 100 * *bandwidth / peak, flattered) : "",
           flops && !items ? figure_text(*flops) : "", items ? items_text(*items) : "",
           record->joules ? figure_text(*record->joules) : "",
           ranking.baseline != nullptr && summary.median > 0
               ? figure_text(median(ranking.baseline) / summary.median, 3) + "x"
               : "",
           record->verified ? "yes" : "no", join(marks, ", ")},
          best ? Tone::kGood : Tone::kPlain};
}

void print_timed(std::ostream& out, const RunRecord& run, const Cases& timed, Detail detail) {
  const Ranking ranking = rank(timed);
  const Cases shown = timed.size() <= kLongestWhole ? timed : shortlist(ranking, detail);
  const auto figure = [](std::string heading) { return Table::Column{std::move(heading), true, true}; };
  Table table{{figure("case"),
               {"variant"},
               {"params", false, true},
               figure("block"),
               figure("grid"),
               figure(text("median {}", ranking.unit.name)),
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
  for (const CaseRecord* record : shown) table.rows.push_back(row_of(record, ranking, notes));
  print_table(out, table);

  if (shown.size() < timed.size()) {
    const auto is_tie = [&](const CaseRecord* record) { return ranking.is_tie(record); };
    const auto ties = std::ranges::count_if(timed, is_tie) - std::ranges::count_if(shown, is_tie);
    print_line(out, text("and {} more{}; see runner show {} --all", timed.size() - shown.size(),
                         ties > 0 ? text(", {} of them tied with the best", ties) : "", run.id));
  }
  for (const std::string& note : notes) print_line(out, note);
}

std::string heading_of(const RunRecord& run, const CaseRecord& first, const Cases& timed) {
  const std::string sizes = settings_text(settings_of(first.sizes));
  std::string heading = text("{}{} on {}", run.kernel, sizes.empty() ? "" : " " + sizes, first.device.name);
  std::set<std::string> timers;
  for (const CaseRecord* record : timed) timers.insert(record->timer.value_or("unknown"));
  if (timed.empty()) return heading;
  return text("{} ({} timer, {} cache)", heading, join({timers.begin(), timers.end()}, " and "),
              timed[0]->cache);
}

}  // namespace

void print_size(std::ostream& out, const RunRecord& run, std::span<const CaseRecord> cases, Detail detail) {
  std::map<std::string_view, Cases> by_model;
  for (const CaseRecord& record : cases) by_model[record.device.name].push_back(&record);
  for (const auto& [model, members] : by_model) {
    Cases timed;
    Cases others;
    for (const CaseRecord* record : members) {
      (record->status == Status::kOk && record->summary ? timed : others).push_back(record);
    }
    print_line(out, heading_of(run, *members.front(), timed), Tone::kHeading);
    if (!timed.empty()) print_timed(out, run, timed, detail);
    print_failures(out, run, others, detail);
    out << '\n';
  }
  out.flush();
}

}  // namespace runner

#include "report/comparison.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "report/words.h"

namespace runner {
namespace {

// How far the case's median is likely to be from that of another process, as a share.
double usual_spread(const CaseRecord& record) {
  constexpr double kCpuSpread = 0.05;
  constexpr double kGpuSpread = 0.005;
  constexpr double kGapSpreadNs = 100;  // a process has its own gap between steps, so these add up
  if (record.device.label == "cpu") return kCpuSpread;
  const auto gaps = static_cast<double>(std::max<int64_t>(record.steps.value_or(0) - 1, 0));
  return std::hypot(kGpuSpread, gaps * kGapSpreadNs / std::max(record.summary->median, 1.0));
}

// Makes keys in which the order of an object's members does not matter. A sweep repeats its objects often.
class Keys {
 public:
  std::string of(const CaseRecord& record, bool with_model) {
    return text("{}\n{}\n{}\n{}", record.variant, number_of(record.sizes), number_of(record.declared),
                with_model ? std::string_view(record.device.name) : "");
  }

 private:
  size_t number_of(const std::string& json) {
    const auto [known, added] = by_text_.try_emplace(json);
    if (added) {
      Settings settings = settings_of(json);
      std::ranges::sort(settings);
      known->second = by_meaning_.try_emplace(std::move(settings), by_meaning_.size()).first->second;
    }
    return known->second;
  }

  std::unordered_map<std::string_view, size_t> by_text_;
  std::map<Settings, size_t> by_meaning_;
};

std::vector<CasePair> match(const RunCases& before, const RunCases& after) {
  std::vector<CasePair> pairs(after.cases.size());
  for (size_t i = 0; i < pairs.size(); ++i) pairs[i].after = &after.cases[i];
  std::vector<const CaseRecord*> unmatched;
  for (const CaseRecord& record : before.cases) unmatched.push_back(&record);

  Keys keys;
  // In runs over several device models, a case on the same model is the better match.
  for (const bool with_model : {true, false}) {
    if (before.run.kernel != after.run.kernel) break;
    std::multimap<std::string, CasePair*> open;
    for (CasePair& pair : pairs) {
      if (pair.before == nullptr) open.emplace(keys.of(*pair.after, with_model), &pair);
    }
    std::erase_if(unmatched, [&](const CaseRecord* record) {
      const std::string key = keys.of(*record, with_model);
      const auto first = open.lower_bound(key);
      if (first == open.end() || first->first != key) return false;
      first->second->before = record;
      open.erase(first);
      return true;
    });
  }
  for (const CaseRecord* record : unmatched) pairs.push_back({record});
  return pairs;
}

// Why the pair's times say nothing about the code; empty where they do.
std::string obstacle(const CasePair& pair, const Comparison& comparison) {
  if (!pair.matched()) {
    const Status status = pair.either().status;
    return text("only in run {}{}", (pair.after != nullptr ? comparison.after : comparison.before).id,
                status == Status::kOk ? "" : text(": {}", name_of(status)));
  }
  const CaseRecord& a = *pair.before;
  const CaseRecord& b = *pair.after;
  if (a.status != b.status) return text("was {}, now {}", name_of(a.status), name_of(b.status));
  if (a.status != Status::kOk) return text("{} in both", name_of(a.status));
  if (!a.summary || !b.summary) return "not timed";
  std::vector<std::string> reasons;
  if (a.device.name != b.device.name) reasons.emplace_back("different devices");
  if (a.timer != b.timer)
    reasons.push_back(text("different timers ({}, {})", a.timer.value_or("none"), b.timer.value_or("none")));
  if (a.cache != b.cache) reasons.push_back(text("different cache states ({}, {})", a.cache, b.cache));
  if (a.inputs_hash != b.inputs_hash) reasons.emplace_back("different inputs");
  return join(reasons, ", ");
}

std::string caveats(const CasePair& pair) {
  std::vector<std::string> notes;
  if (!pair.change.interval) notes.emplace_back("too few samples for an interval");
  if (pair.before->disturbed || pair.after->disturbed) notes.emplace_back("disturbed");
  if (pair.before->verified && !pair.after->verified) notes.emplace_back("no longer verified");
  return join(notes, ", ");
}

using Facts = std::vector<std::pair<std::string_view, std::string>>;

Facts machine_of(const RunCases& side) {
  const auto distinct = [&](const std::function<std::string_view(const CaseRecord&)>& fact) {
    std::set<std::string_view> values;
    for (const CaseRecord& record : side.cases) values.insert(fact(record));
    values.erase("");
    return join({values.begin(), values.end()}, ", ");
  };
  const auto maybe = [](const std::optional<std::string>& value) {
    return value ? std::string_view(*value) : "";
  };
  const RunRecord& run = side.run;
  return {{"host", run.host},
          {"cpu", run.cpu},
          {"os", run.os},
          {"device", distinct([](const CaseRecord& c) -> std::string_view { return c.device.name; })},
          {"device uuid", distinct([](const CaseRecord& c) -> std::string_view { return c.device.uuid; })},
          {"driver", distinct([](const CaseRecord& c) -> std::string_view { return c.device.driver; })},
          {"compiler", distinct([&](const CaseRecord& c) { return maybe(c.compiler); })},
          {"runner", std::string(trim(run.runner_version + " " + run.runner_commit))}};
}

std::vector<std::string> differences(const Facts& before, const Facts& after) {
  const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
  std::vector<std::string> lines;
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i] == after[i]) continue;
    lines.push_back(text("{}: {} -> {}", before[i].first, shown(before[i].second), shown(after[i].second)));
  }
  return lines;
}

}  // namespace

Comparison compare_runs(const RunCases& before, const RunCases& after, const CompareOptions& options) {
  Comparison comparison{before.run, after.run, options.threshold, match(before, after),
                        differences(machine_of(before), machine_of(after))};
  size_t comparable = 0;
  for (CasePair& pair : comparison.pairs) {
    pair.note = obstacle(pair, comparison);
    if (pair.note.empty()) ++comparable;
  }
  for (CasePair& pair : comparison.pairs) {
    if (!pair.matched() || !pair.before->summary || !pair.after->summary) continue;
    const Summary& a = *pair.before->summary;
    const Summary& b = *pair.after->summary;
    if (pair.note.empty()) {
      const double usual = usual_spread(*pair.before);
      pair.change = judge_change(a, b, {options.threshold, options.spread.value_or(usual), comparable});
      pair.note = caveats(pair);
    } else if (a.median > 0) {
      pair.change.ratio = b.median / a.median;
    }
  }
  return comparison;
}

bool has_regression(const Comparison& comparison) {
  return std::ranges::any_of(comparison.pairs, &CasePair::regressed);
}

void require_common_cases(const Comparison& comparison) {
  if (std::ranges::any_of(comparison.pairs, &CasePair::matched)) return;
  throw InputError(
      text("{} and {} have no case in common", run_text(comparison.before), run_text(comparison.after)),
      "cases match on kernel, variant, sizes, and the params and launch shape that were asked for");
}

void require_comparable_cases(const Comparison& comparison) {
  const auto compared = [](const CasePair& pair) { return pair.change.verdict != Verdict::kNotComparable; };
  if (std::ranges::any_of(comparison.pairs, compared)) return;
  throw InputError(text("no case of runs {} and {} is comparable: {}", comparison.before.id,
                        comparison.after.id,
                        std::ranges::find_if(comparison.pairs, &CasePair::matched)->note));
}

}  // namespace runner

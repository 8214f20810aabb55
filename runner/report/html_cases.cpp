#include "report/html_cases.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "report/words.h"

namespace runner {
namespace {

// The time in microseconds, then the ends of its interval.
OrderedJson time_estimate(const Summary& summary) {
  if (!summary.interval) return OrderedJson::array({summary.median / 1e3});
  return {summary.median / 1e3, summary.interval->low / 1e3, summary.interval->high / 1e3};
}

// A time's interval that reaches zero puts no bound on the rate.
OrderedJson rate_estimate(const CaseRecord& record, const std::optional<double>& work) {
  const auto rate = rate_of(record, work);
  if (!rate) return nullptr;
  const auto& interval = record.summary->interval;
  if (!interval || interval->low <= 0) return OrderedJson::array({*rate});
  return {*rate, *work / interval->high, *work / interval->low};
}

std::vector<std::string> case_marks(const CaseRecord& record, const Standing& standing) {
  std::vector<std::string> marks;
  const Summary& best = *standing.best->summary;
  if (&record == standing.best) {
    marks.emplace_back("best");
  } else if (record.summary->median == best.median || tied(*record.summary, best)) {
    marks.emplace_back("tie");
  }
  if (!record.verified) marks.emplace_back("not verified");
  if (!record.settled.value_or(true)) marks.emplace_back("unsettled");
  if (record.disturbed) marks.emplace_back("disturbed");
  if (record.cache_resident) marks.emplace_back("cache-aided");
  return marks;
}

void add_case_figures(OrderedJson& json, const CaseRecord& record, const Standing& standing) {
  const Summary& summary = *record.summary;
  json["marks"] = case_marks(record, standing);
  json["leads"] = &record == standing.of_variant;
  json["time"] = time_estimate(summary);
  json["bandwidth"] = rate_estimate(record, record.bytes);
  json["flops"] = rate_estimate(record, record.flops);
  json["items"] = rate_estimate(record, record.items);
  json["count"] = summary.samples;
  json["rounds"] = summary.rounds;
  json["least"] = summary.min / 1e3;
  json["mean"] = summary.mean / 1e3;
  json["most"] = summary.max / 1e3;
  if (standing.baseline != nullptr && summary.median > 0)
    json["speedup"] = standing.baseline->summary->median / summary.median;

  const auto bandwidth = rate_of(record, record.bytes);
  const double peak = record.over_bus ? 0 : record.device.peak_gb_per_s.value_or(0);
  if (bandwidth && peak > 0) json["share"] = *bandwidth / peak;
  if (bandwidth && rate_of(record, record.flops)) json["intensity"] = *record.flops / *record.bytes;
}

}  // namespace

std::vector<Standing> standings_of(std::span<const CaseRecord> cases) {
  using Group = std::pair<int64_t, std::string_view>;
  std::map<Group, const CaseRecord*> best, baseline;
  std::map<std::pair<Group, std::string_view>, const CaseRecord*> of_variant;
  for (const CaseRecord& record : cases) {
    if (!record.summary) continue;
    const auto challenge = [&](const CaseRecord*& holder) {
      if (holder == nullptr || record.summary->median < holder->summary->median) holder = &record;
    };
    const Group group{record.size_index, record.device.name};
    challenge(best[group]);
    challenge(of_variant[{group, record.variant}]);
    if (record.baseline) challenge(baseline[group]);
  }
  std::vector<Standing> standings;
  standings.reserve(cases.size());
  for (const CaseRecord& record : cases) {
    const Group group{record.size_index, record.device.name};
    standings.push_back({best[group], baseline[group], of_variant[{group, record.variant}]});
  }
  return standings;
}

OrderedJson report_case(const CaseRecord& record, const Standing& standing) {
  OrderedJson json;
  const auto add = [&](const char* name, const auto& value) {
    if (value) json[name] = *value;
  };
  json["id"] = record.id;
  json["variant"] = record.variant;
  json["label"] = case_text(record);
  json["device"] = record.device.name;
  json["sizes"] = settings_of(record.sizes);
  json["params"] = settings_of(record.params);
  json["status"] = name_of(record.status);
  json["cache"] = record.cache;
  json["inputs"] = record.inputs_hash.substr(0, 8);
  add("block", record.block);
  add("grid", record.grid);
  add("message", record.message);
  add("timer", record.timer);
  add("reference", record.reference);
  add("compiler", record.compiler);
  add("registers", record.registers);
  add("shared", record.shared_bytes);
  add("spills", record.spill_bytes);
  add("occupancy", record.occupancy);
  add("joules", record.joules);
  add("throttle", record.throttle);
  if (record.summary) add_case_figures(json, record, standing);
  return json;
}

std::string report_samples(std::span<const Sample> samples, size_t most) {
  enum Use { kCounted, kWarmup, kSuperseded, kUses };
  int last_final = 0;
  for (const Sample& sample : samples) last_final = std::max(last_final, sample.warmup ? 0 : sample.final);
  const auto use_of = [&](const Sample& sample) {
    return sample.warmup ? kWarmup : sample.final == last_final ? kCounted : kSuperseded;
  };
  std::array<size_t, kUses> totals{}, seen{};
  for (const Sample& sample : samples) ++totals[use_of(sample)];

  // A string, so that the browser parses only the samples of the case that it shows.
  std::string kept;
  for (size_t seq = 0; seq < samples.size(); ++seq) {
    const Use use = use_of(samples[seq]);
    const size_t stride = (totals[use] + most - 1) / most;
    if (seen[use]++ % stride != 0) continue;
    kept += text("{}{},{},{}", kept.empty() ? "" : ",", seq, samples[seq].time_ns,
                 2 * use + (samples[seq].disturbed ? 1 : 0));
  }
  return text(R"({{"taken":{},"kept":"[{}]"}})", samples.size(), kept);
}

}  // namespace runner

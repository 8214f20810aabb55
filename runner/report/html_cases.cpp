#include "report/html_cases.h"

#include <algorithm>
#include <array>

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

void add_case_figures(OrderedJson& json, const CaseRecord& record, const Ranking& ranking) {
  const Summary& summary = *record.summary;
  OrderedJson& marks = json["marks"] = OrderedJson::array();
  for (const Mark& mark : ranking.marks(record)) marks.push_back(mark.name);
  if (!record.verified) marks.push_back("not verified");
  if (record.cache_resident) marks.push_back("cache-aided");
  json["leads"] = ranking.leads(record);
  json["time"] = time_estimate(summary);
  json["bandwidth"] = rate_estimate(record, record.bytes);
  json["flops"] = rate_estimate(record, record.flops);
  json["items"] = rate_estimate(record, record.items);
  json["count"] = summary.samples;
  json["rounds"] = summary.rounds;
  json["least"] = summary.min / 1e3;
  json["mean"] = summary.mean / 1e3;
  json["most"] = summary.max / 1e3;
  if (const auto speed_up = ranking.speed_up(record)) json["speedup"] = *speed_up;
  if (const auto share = share_of_peak(record)) json["share"] = *share;
  if (rate_of(record, record.bytes) && rate_of(record, record.flops))
    json["intensity"] = *record.flops / *record.bytes;
}

}  // namespace

OrderedJson report_case(const CaseRecord& record, const Ranking& ranking) {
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
  if (record.summary) add_case_figures(json, record, ranking);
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

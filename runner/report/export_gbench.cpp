// Google Benchmark's JSON, which CI dashboards read. They follow a row by its name from run to run.
#include <set>
#include <unordered_map>

#include "base/text.h"
#include "report/exports.h"
#include "report/json.h"
#include "report/ranking.h"
#include "report/words.h"
#include "store/store.h"

namespace runner {
namespace {

// Its processors and cache are those of the device that ran the cases.
OrderedJson context_of(const RunRecord& run, const DeviceRecord& device) {
  OrderedJson caches = OrderedJson::array();
  if (device.cache_bytes) {
    caches.push_back({{"type", "Unified"},
                      {"level", device.label == "cpu" ? 3 : 2},
                      {"size", *device.cache_bytes},
                      {"num_sharing", device.processors.value_or(1)}});
  }
  return {{"date", run.started_at},
          {"host_name", run.host},
          {"executable", "runner"},
          {"num_cpus", device.processors.value_or(1)},
          {"mhz_per_cpu", device.clock_khz.value_or(0) / 1000},
          {"caches", caches},
          {"library_build_type", "release"},
          {"experiment", run.experiment},
          {"run_uuid", run.uuid},
          {"device", device.name}};
}

std::string name_for(const RunRecord& run, const CaseRecord& record) {
  std::string name = run.kernel + "/" + record.variant;
  for (const std::string& object : {record.sizes, record.declared}) {
    for (const auto& [key, value] : settings_of(object)) name += text("/{}:{}", key, value);
  }
  return name;
}

OrderedJson row_of(const std::string& name, const CaseRecord& record) {
  OrderedJson row = {{"name", name},     {"run_name", name},      {"run_type", "iteration"},
                     {"repetitions", 1}, {"repetition_index", 0}, {"threads", 1}};
  // The format's own tools write a time of 0 here, which a chart would show as a record.
  if (!record.summary) {
    const bool failed = is_failure(record.status);
    row[failed ? "error_occurred" : "skipped"] = true;
    row[failed ? "error_message" : "skip_message"] =
        text("{}: {}", name_of(record.status), record.message.value_or(""));
    return row;
  }
  row["iterations"] = record.summary->samples;
  row["real_time"] = record.summary->median;
  row["cpu_time"] = record.summary->median;  // readers insist on it
  row["time_unit"] = "ns";
  if (const auto rate = rate_of(record, record.bytes)) row["bytes_per_second"] = *rate * 1e9;
  if (const auto rate = rate_of(record, record.items)) row["items_per_second"] = *rate * 1e9;
  if (!record.verified) row["label"] = "not verified";
  return row;
}

}  // namespace

void export_gbench(std::ostream& out, Database& database, const RunRecord& run) {
  DeviceRecord first;
  std::set<std::string> models;
  visit_cases(database, run.id, [&](const CaseRecord& record) {
    if (models.empty()) first = record.device;
    models.insert(record.device.name);
  });

  open_json_object(out, {{"context", context_of(run, first)}}, "benchmarks");
  JsonArray rows(out);
  std::unordered_map<size_t, int> uses;  // by the name's hash, to stay small
  visit_cases(database, run.id, [&](const CaseRecord& record) {
    std::string name = name_for(run, record) + (models.size() > 1 ? "/device:" + record.device.name : "");
    if (const int use = ++uses[std::hash<std::string>()(name)]; use > 1) name += text("/copy:{}", use);
    rows.add(row_of(name, record));
  });
  rows.close();
  out << "}\n";
}

}  // namespace runner

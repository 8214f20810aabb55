// T4, the results format that auto-tuners share. Its times are in milliseconds.
#include "base/text.h"
#include "report/exports.h"
#include "report/json.h"
#include "report/ranking.h"
#include "store/store.h"

namespace runner {
namespace {

constexpr double kNsPerMs = 1e6;

// In the order of Status.
constexpr std::array<const char*, kStatusNames.size()> kInvalidity = {
    "correct", "correctness", "runtime", "timeout", "compile", "constraints"};

OrderedJson configuration_of(const CaseRecord& record) {
  OrderedJson configuration = {{"variant", record.variant}};
  for (const std::string& object : {record.sizes, record.declared, record.params}) {
    configuration.update(stored_object(object));
  }
  if (record.block) configuration["block"] = *record.block;
  return configuration;
}

OrderedJson measurements_of(const CaseRecord& record) {
  OrderedJson measurements = OrderedJson::array();
  const auto add = [&](const char* name, const OrderedJson& value, const char* unit) {
    if (!value.is_null()) measurements.push_back({{"name", name}, {"value", value}, {"unit", unit}});
  };
  if (record.summary) add("time", record.summary->median / kNsPerMs, "ms");
  add("GB/s", or_null(rate_of(record, record.bytes)), "GB/s");
  add("GFLOP/s", or_null(rate_of(record, record.flops)), "GFLOP/s");
  add("energy", or_null(record.joules), "J");
  add("device", record.device.name, "");
  return measurements;
}

void write_result(std::ostream& out, Database& database, const RunRecord& run, const CaseRecord& record) {
  open_json_object(out,
                   {{"timestamp", run.started_at},
                    {"configuration", configuration_of(record)},
                    {"invalidity", kInvalidity[static_cast<size_t>(record.status)]},
                    {"correctness", record.verified ? 1 : 0},
                    {"objectives", OrderedJson::array({"time"})},
                    {"measurements", measurements_of(record)}},
                   "times");
  OrderedJson times = OrderedJson::object();
  if (record.compile_ms) times["compilation_time"] = *record.compile_ms;
  open_json_object(out, times, "runtimes");
  JsonArray runtimes(out);
  if (record.summary) {
    visit_samples(database, record.id, [&](std::span<const Sample> some) {
      for (const Sample& sample : some) {
        if (!sample.warmup) runtimes.next() << text("{}", static_cast<double>(sample.time_ns) / kNsPerMs);
      }
    });
  }
  runtimes.close();
  out << "}}";
}

}  // namespace

void export_t4(std::ostream& out, Database& database, const RunRecord& run) {
  open_json_object(out, {{"schema_version", "1.0.0"}, {"metadata", {{"timeunit", "milliseconds"}}}},
                   "results");
  JsonArray results(out);
  visit_cases(database, run.id,
              [&](const CaseRecord& record) { write_result(results.next(), database, run, record); });
  results.close();
  out << "}\n";
}

}  // namespace runner

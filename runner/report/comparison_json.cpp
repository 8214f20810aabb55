#include "report/comparison.h"
#include "report/json.h"

namespace runner {
namespace {

OrderedJson run_json(const RunRecord& run) {
  return {{"run_id", run.id},
          {"uuid", run.uuid},
          {"experiment", run.experiment},
          {"tag", or_null(run.tag)},
          {"status", name_of(run.status)}};
}

OrderedJson side_json(const CaseRecord* record) {
  if (record == nullptr) return nullptr;
  return {{"case_id", record->id},
          {"device_name", record->device.name},
          {"status", name_of(record->status)},
          {"median_us", record->summary ? OrderedJson(record->summary->median / 1e3) : OrderedJson()}};
}

OrderedJson pair_json(const CasePair& pair) {
  const auto& interval = pair.change.interval;
  return {{"variant", pair.either().variant},
          {"sizes", stored_object(pair.either().sizes)},
          {"declared", stored_object(pair.either().declared)},
          {"before", side_json(pair.before)},
          {"after", side_json(pair.after)},
          {"ratio", or_null(pair.change.ratio)},
          {"ratio_low", interval ? OrderedJson(interval->low) : OrderedJson()},
          {"ratio_high", interval ? OrderedJson(interval->high) : OrderedJson()},
          {"verdict", name_of(pair.change.verdict)},
          {"regression", pair.regressed()},
          {"note", pair.note.empty() ? OrderedJson() : OrderedJson(pair.note)}};
}

}  // namespace

void print_comparison_json(std::ostream& out, const Comparison& comparison, Detail) {
  open_json_object(out,
                   {{"before", run_json(comparison.before)},
                    {"after", run_json(comparison.after)},
                    {"threshold", comparison.threshold},
                    {"confidence", kChangeConfidence},
                    {"regression", has_regression(comparison)},
                    {"differences", comparison.differences}},
                   "cases");
  JsonArray cases(out);
  for (const CasePair& pair : comparison.pairs) cases.add(pair_json(pair));
  cases.close();
  out << "}\n";
}

}  // namespace runner

#include "report/html_data.h"

#include <algorithm>
#include <map>
#include <sstream>
#include <unordered_map>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "report/comparison.h"
#include "report/html.h"
#include "report/html_cases.h"
#include "report/words.h"
#include "store/store.h"

namespace runner {
namespace {

// The page shares this many samples among its cases, within the bounds for one case.
constexpr int64_t kPageSamples = 300'000;
constexpr int64_t kFewestCaseSamples = 10;
constexpr int64_t kMostCaseSamples = 2000;

// Comparing every pair of runs would grow with the square of their number.
constexpr size_t kRunsTried = 16;
constexpr size_t kRunsCompared = 3;

struct ReportedRun {
  const RunRecord* run = nullptr;
  std::vector<CaseRecord> cases;
};

// A case's history is named after its earliest case.
using Histories = std::unordered_map<CaseId, CaseId>;

CaseId history_of(const Histories& histories, CaseId id) {
  const auto found = histories.find(id);
  return found == histories.end() ? id : found->second;
}

// With the nearest of `earlier` that share a case with it, nearest first.
std::vector<Comparison> compare_with_earlier(const ReportedRun& later, std::span<const ReportedRun> earlier) {
  std::vector<Comparison> comparisons;
  size_t tried = 0;
  for (size_t back = 1; back <= earlier.size(); ++back) {
    const ReportedRun& other = earlier[earlier.size() - back];
    if (other.run->kernel != later.run->kernel) continue;
    Comparison comparison = compare_runs({*other.run, other.cases}, {*later.run, later.cases}, {});
    if (std::ranges::any_of(comparison.pairs, &CasePair::matched))
      comparisons.push_back(std::move(comparison));
    if (++tried == kRunsTried || comparisons.size() == kRunsCompared) break;
  }
  return comparisons;
}

OrderedJson archived_experiment(Database& database, const RunRecord& run) {
  const auto hashes = archived_hashes(database, run.id);
  const auto found = hashes.find(run.experiment_file);
  if (found == hashes.end()) return nullptr;
  const TemporaryFolder folder;
  unpack_file(database, found->second, folder.path(), "experiment");
  return read_file(folder.path() / "experiment");
}

OrderedJson report_devices(std::span<const CaseRecord> cases) {
  std::map<std::pair<std::string_view, std::string_view>, const DeviceRecord*> distinct;
  for (const CaseRecord& record : cases)
    distinct.try_emplace({record.device.host, record.device.label}, &record.device);
  OrderedJson devices = OrderedJson::array();
  for (const auto& [place, device] : distinct) {
    devices.push_back({{"label", device->label},
                       {"host", device->host},
                       {"name", device->name},
                       {"arch", device->arch},
                       {"driver", device->driver},
                       {"processors", or_null(device->processors)},
                       {"clock_khz", or_null(device->clock_khz)},
                       {"memory_bytes", or_null(device->memory_bytes)},
                       {"cache_bytes", or_null(device->cache_bytes)},
                       {"bandwidth", or_null(device->peak_gb_per_s)},
                       {"flops", or_null(device->peak_gflop_per_s)}});
  }
  return devices;
}

OrderedJson report_run(Database& database, const ReportedRun& reported) {
  const RunRecord& run = *reported.run;
  return {{"id", run.id},
          {"title", run_text(run)},
          {"uuid", run.uuid},
          {"experiment", run.experiment},
          {"description", run.description},
          {"kernel", run.kernel},
          {"status", name_of(run.status)},
          {"started", run.started_at},
          {"planned", or_null(run.planned_cases)},
          {"rerun_of", or_null(run.rerun_of)},
          {"host", run.host},
          {"cpu", run.cpu},
          {"os", run.os},
          {"runner", run.runner_version + " " + run.runner_commit},
          {"file", fs::path(run.experiment_file).filename().string()},
          {"text", archived_experiment(database, run)},
          {"overrides", stored_object(run.recipe).value("overrides", OrderedJson::array())},
          {"devices", report_devices(reported.cases)}};
}

int64_t count_reported_cases(Database& database, std::span<const RunRecord> runs) {
  int64_t cases = 0;
  for (const RunRecord& run : runs) cases += count_cases(database, run.id);
  if (cases <= kMostReportedCases) return cases;
  throw InputError(
      text("a report holds at most {} cases, and this one would have {}", kMostReportedCases, cases),
      "name fewer runs, or use runner export");
}

}  // namespace

void write_report_data(const std::function<void(std::string_view)>& write, Database& database,
                       std::span<const RunRecord> runs) {
  const int64_t most_samples =
      std::clamp(kPageSamples / std::max<int64_t>(count_reported_cases(database, runs), 1),
                 kFewestCaseSamples, kMostCaseSamples);
  std::vector<ReportedRun> reported;
  reported.reserve(runs.size());
  for (const RunRecord& run : runs) reported.push_back({&run, read_cases(database, run.id)});

  Histories histories;
  std::ostringstream out;
  const auto flush = [&] {
    write(out.view());
    out.str("");
  };
  JsonArray run_array(out);
  for (size_t i = 0; i < reported.size(); ++i) {
    open_json_object(run_array.next(), report_run(database, reported[i]), "comparisons");
    JsonArray comparisons(out);
    for (const Comparison& comparison : compare_with_earlier(reported[i], std::span(reported).first(i))) {
      print_comparison_json(comparisons.next(), comparison, Detail::kAll);
      for (const CasePair& pair : comparison.pairs) {
        if (pair.matched()) histories.try_emplace(pair.after->id, history_of(histories, pair.before->id));
      }
    }
    comparisons.close();

    out << R"(,"cases":)";
    JsonArray cases(out);
    const auto rankings = rank(reported[i].cases);
    for (const CaseRecord& record : reported[i].cases) {
      OrderedJson json = report_case(record, rankings.at({record.size_index, record.device.name}));
      json["history"] = history_of(histories, record.id);
      open_json_object(cases.next(), json, "samples");
      out << report_samples(record.summary ? read_samples(database, record.id) : std::vector<Sample>(),
                            most_samples)
          << '}';
      flush();
    }
    cases.close();
    out << '}';
  }
  run_array.close();
  flush();
}

}  // namespace runner

// What the database holds, as plain values. JSON members are text here and objects to SQL's JSON functions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/outcome.h"
#include "stats/summary.h"

namespace runner {

using RunId = int64_t;
using CaseId = int64_t;

enum class RunStatus { kRunning, kComplete, kInterrupted };

inline constexpr std::array<std::string_view, 3> kRunStatusNames = {"running", "complete", "interrupted"};
constexpr std::string_view name_of(RunStatus status) { return kRunStatusNames[std::to_underlying(status)]; }

struct RunRecord {
  RunId id = 0;
  std::string uuid;  // the same in every database that holds a part of the run
  std::string experiment, description, kernel;
  std::optional<std::string> tag;
  RunStatus status = RunStatus::kRunning;
  std::string started_at;  // UTC, ISO 8601
  std::optional<std::string> finished_at;
  std::optional<RunId> rerun_of;
  std::string host, cpu, os, runner_version, runner_commit;
  uint64_t seed = 0;
  std::string experiment_file;  // its name in the archive
  std::string recipe;           // JSON: --set, the resolved settings, and whatever else a rerun needs
  std::optional<int64_t> planned_cases;
};

struct DeviceRecord {
  std::string label;  // "cpu" or "cuda:0"; the `device` column of `results`
  std::string host;
  std::string name;                // the model; cases are ranked together only within one
  std::string uuid, arch, driver;  // empty where there is none
  std::optional<int64_t> processors, clock_khz, memory_clock_khz, bus_bits, memory_bytes, cache_bytes;
  std::optional<double> peak_gb_per_s, peak_gflop_per_s;
};

struct CaseRecord {
  CaseId id = 0;
  int64_t size_index = 0;  // which of the run's sizes
  int64_t ordinal = 0;     // with size_index, unique within a run, also across its shards
  DeviceRecord device;
  std::string variant;
  bool baseline = false;      // speed-ups are relative to the best such case of the size
  std::string sizes, params;  // JSON objects
  std::string declared;       // JSON: the params, block and grid that the experiment asked for, if any
  std::optional<std::string> block, grid;  // of the first timed launch: "64x4"
  std::string inputs_hash;  // of how the inputs were made: generators, seed and files' contents

  Status status = Status::kOk;
  std::optional<std::string> message;
  bool verified = false;
  std::optional<std::string> reference;  // what it was checked against
  std::optional<std::string> output_hash;

  std::optional<std::string> timer;  // "cupti", "events" or "host"
  std::string cache;                 // "cold" or "warm"
  double tick_ns = 1;
  std::optional<Summary> summary;  // only for an `ok` case
  std::optional<bool> settled;     // with `repetitions: auto`
  bool disturbed = false;          // some sample was
  bool cache_resident = false;     // the device's cache can hold much of the data, which flatters throughput
  bool over_bus = false;           // a GPU's steps used host memory, so the peak of its own does not apply
  std::optional<double> bytes, flops, items;  // of one sample
  std::optional<double> joules;
  std::optional<int64_t> steps;  // timed ones in a sample, with loops unrolled

  std::optional<std::string> compiler, compile_options;
  std::optional<double> compile_ms;
  std::optional<int64_t> registers, shared_bytes, spill_bytes;
  std::optional<double> occupancy;
  std::optional<int64_t> sm_clock_mhz, temperature_c;
  std::optional<std::string> throttle;
};

// A case to write. One with an id replaces its stored row, and `samples` follow those that it has.
struct CaseWrite {
  CaseRecord record;
  std::vector<Sample> samples;
};

}  // namespace runner

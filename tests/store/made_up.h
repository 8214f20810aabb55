// Runs and cases with made-up times, for the tests and the benchmark of the database.
#pragma once

#include "base/text.h"
#include "store/store.h"

namespace runner::test {

inline RunRecord made_up_run(std::optional<std::string> tag = std::nullopt) {
  return {.experiment = "sweep",
          .kernel = "saxpy",
          .tag = std::move(tag),
          .host = "node1",
          .cpu = "Some CPU",
          .os = "Linux",
          .runner_version = "0.1.0",
          .seed = 1,
          .recipe = "{}"};
}

inline DeviceRecord made_up_gpu(const std::string& name = "Model A", const std::string& label = "cuda:0") {
  return {label,   "node1", name, "GPU-" + label,    "sm_90",  "580.1", 132,
          1980000, 2619000, 5120, int64_t{80} << 30, 50 << 20, 2000,    60000};
}

// One warm-up, then `count` samples in ten rounds whose medians are `ns` less or more 0.1%.
inline CaseWrite made_up_case(int64_t ordinal, const std::string& variant, int64_t ns, int block = 256,
                              int count = 10) {
  CaseWrite made{{.ordinal = ordinal,
                  .device = made_up_gpu(),
                  .variant = variant,
                  .baseline = variant == "baseline",
                  .sizes = R"({"n":1000000})",
                  .params = "{}",
                  .declared = text(R"({{"block":"{}"}})", block),
                  .block = std::to_string(block),
                  .grid = std::to_string(1000000 / block + 1),
                  .inputs_hash = "0123456789abcdef0123456789abcdef",
                  .verified = true,
                  .reference = "reference",
                  .output_hash = "fedcba9876543210fedcba9876543210",
                  .timer = "cupti",
                  .cache = "cold",
                  .bytes = 12e6,
                  .flops = 2e6,
                  .compiler = "NVRTC 13.0"},
                 {{.time_ns = 9 * ns, .warmup = true}}};
  for (int i = 0; i < count; ++i) made.samples.push_back({ns + (i % 2 == 0 ? ns : -ns) / 1000, 1 + i % 10});
  made.record.summary = summarize(made.samples, 1);
  return made;
}

inline CaseWrite failed(CaseWrite made, Status status, const std::string& message) {
  made.record.status = status;
  made.record.message = message;
  made.record.summary.reset();
  return made;
}

inline RunId store_run(const std::filesystem::path& path, const RunRecord& run, std::vector<CaseWrite> cases,
                       RunStatus status = RunStatus::kComplete, const FilesToArchive& files = {}) {
  Database database(path, Database::Mode::kCreate);
  const RunId id = begin_run(database, run, files).id;
  write_cases(database, id, cases);
  end_run(database, id, status);
  return id;
}

}  // namespace runner::test

// A sweep for the CPU whose sizes a test can hold up, so that it knows where a shard is when it stops it.
#pragma once

#include "support/support.h"

namespace runner::test {

inline constexpr std::string_view kSweep = R"(
kernel:
  sizes: {n: 1}
  buffers:
    y: {type: int64, count: n, role: out}
  reference: plain
  variants:
    plain:
      device: cpu
      default: false
      source: sweep.cpp
      steps: [{call: fill, args: [n, 0, y]}]
    gated:
      device: cpu
      source: sweep.cpp
      params: {P: 1}
      steps: [{call: fill, args: [n, P, y]}]
sizes: {n: [1, 2, 3, 4, 5, 6]}
params: {P: [1, 2, 3]}
repetitions: 10
cache: warm
timeout: 600
)";

inline constexpr std::string_view kSweepSource = R"(
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

extern "C" int fill(void* const* args, void*) {
  const long n = *static_cast<long*>(args[0]), p = *static_cast<long*>(args[1]);
  char hold[4096], reached[4096];
  snprintf(hold, sizeof hold, "%s/hold-%ld", getenv("GATES"), n);
  snprintf(reached, sizeof reached, "%s/reached-%ld", getenv("GATES"), n);
  if (p == 3 && access(hold, F_OK) == 0) {
    FILE* note = fopen(reached, "w");
    fprintf(note, "%d\n", getpid());
    fclose(note);
    while (access(hold, F_OK) == 0) usleep(5000);
  }
  for (long i = 0; i < n; ++i) static_cast<long*>(args[2])[i] = i + (p == 99 ? 2 : 1);
  return 0;
}
)";

inline constexpr std::string_view kHostileName = "it's a \"$(touch owned)\" `touch owned`; %j *";

using Words = std::vector<std::string>;

// With three shards, the first has the sizes 1 and 4, the second 2 and 5, and the third 3 and 6.
struct Sweep : Sandbox {
  Sweep() {
    write("sweep.yaml", kSweep);
    write("sweep.cpp", kSweepSource);
  }

  Outcome expect(int status, const Words& words) const {
    Outcome outcome = runner(words, environment);
    REQUIRE_MESSAGE(outcome.status == status, join(words, " "), "\n", outcome.out, outcome.err);
    return outcome;
  }

  void submit(const Words& options) {
    Words words = {"submit", "sweep.yaml", "--device", "cpu"};
    words.append_range(options);
    uuid = trim(expect(0, words).out);
  }

  fs::path shard_file(const std::string& name) const {
    return path("results/results.db-shards") / uuid / name;
  }

  std::string ask(const fs::path& file, const std::string& sql) const {
    return expect(0, {"query", sql, "--format", "csv", "--db", file}).out;
  }

  // The timings of one size, which would not come out the same twice.
  std::string timings(const fs::path& file, int size_index) const {
    return ask(file, text("SELECT ordinal, seq, time_ns FROM results JOIN samples USING (case_id) "
                          "WHERE size_index = {} ORDER BY 1, 2",
                          size_index));
  }

  void hold(int n) const { write(text("hold-{}", n), ""); }
  void release(int n) const { fs::remove(path(text("hold-{}", n))); }

  // Gives the worker that is held up.
  pid_t wait_for_arrival(int n) const {
    const fs::path note = path(text("reached-{}", n));
    wait_until([&] { return fs::exists(note) && !fs::is_empty(note); });
    const pid_t worker = std::stoi(read_file(note));
    fs::remove(note);
    return worker;
  }

  Rows cases_of(int run) const {
    return rows(
        text("SELECT size_index, ordinal, variant, sizes, params, status, verified, inputs_hash, output_hash "
             "FROM results WHERE run_id = {} ORDER BY 1, 2",
             run));
  }

  // Run 1 is complete, with each case of a local run once, and no sample too many.
  void check_whole(const Words& options = {}) const {
    CHECK(column("SELECT status FROM runs") == Words{"complete"});
    Words words = {"sweep.yaml", "--device", "cpu"};
    words.append_range(options);
    expect(0, words);
    CHECK_FALSE(cases_of(2).empty());
    CHECK(cases_of(1) == cases_of(2));
    CHECK(column("SELECT DISTINCT sum(NOT warmup AND NOT final) FROM samples GROUP BY case_id") ==
          Words{"10"});
  }

  Words environment = {"GATES=" + path().string()};
  std::string uuid;
};

}  // namespace runner::test

#include "base/process.h"
#include "gpu/gpu.h"
#include "support/workloads.h"

namespace runner::test {
namespace {

bool has_sanitizer() {
  if (!has_gpu()) return false;
  const bool found = find_program("compute-sanitizer").has_value();
  if (!found) skip("there is no compute-sanitizer");
  return found;
}

Outcome sanitize(const Sandbox& box, int case_id, const std::string& tool) {
  return box.runner({"profile", std::to_string(case_id), "--", "compute-sanitizer", "--tool", tool});
}

void check_clean(const Sandbox& box, int case_id) {
  for (const auto& [tool, summary] : {std::pair{"memcheck", "ERROR SUMMARY: 0 errors"},
                                      std::pair{"racecheck", "RACECHECK SUMMARY: 0 hazards"}}) {
    const Outcome outcome = sanitize(box, case_id, tool);
    CHECK_MESSAGE(outcome.status == 0, "case ", case_id, ": ", outcome.err);
    CHECK_CONTAINS(outcome.out, summary);
  }
}

// The count of `cases` is checked, so that a `where` can say which code they reach.
void check_all_clean(const std::string& experiment, int cases, const Words& options = {}) {
  INFO(experiment);
  const Sandbox box;
  run_verified(box, experiment, options);
  REQUIRE(box.value("SELECT count(*) FROM results") == std::to_string(cases));
  for (int case_id = 1; case_id <= cases; ++case_id) check_clean(box, case_id);
}

}  // namespace

TEST_CASE("profile runs a stored case under compute-sanitizer, which sees a stray read and a race") {
  if (!has_sanitizer()) return;
  const Sandbox box;
  write_gpu_lab(box, R"(
__global__ void peek(const volatile float* where) { *where; }
__global__ void race() {
  __shared__ volatile int last;
  last = threadIdx.x;
  if (last < 0) __trap();
}
)",
                R"(
clean: {source: gpu.cu, grid: 1, steps: [*twice]}
stray: {source: gpu.cu, grid: 1, steps: [*twice, {launch: peek, args: [x + n], block: 1}]}
racy: {source: gpu.cu, grid: 1, steps: [*twice, {launch: race, args: [], block: 64}]}
)",
                "repetitions: 1");
  CHECK(box.runner({"gpu.yaml"}).status == 0);
  check_clean(box, 1);
  const Outcome stray = sanitize(box, 2, "memcheck");
  CHECK(stray.status == 1);
  CHECK_CONTAINS(stray.out, "Invalid __global__ read");
  CHECK_CONTAINS(sanitize(box, 3, "racecheck").out, "Race reported");
}

TEST_CASE("each of hotspot's designs is clean under the sanitizer") {
  if (!has_sanitizer()) return;
  const auto check = [](const std::string& rest, int cases, const Words& options = {}) {
    check_all_clean("kernel: hotspot\nvariants: [tuned]\n" + rest, cases, options);
  };
  check("sizes: {nx: 7, ny: 5, nz: 3, steps: 2}\nwhere: on_chip and tile_count == 1\n", 1);
  check(
      "sizes: [{nx: 67, ny: 45, nz: 37, steps: 13}, {nx: 64, ny: 45, nz: 8, steps: 13}]\n"
      "where: on_chip and tile_count > 1\n",
      2);
  check(
      "sizes: {nx: 35, ny: 400, nz: 5, steps: 13}\nparams: {RESIDENT: 2, SLAB: 256}\n"
      "where: on_chip and slabs > 1\n",
      1);
  const std::string off_chip = "params: {RESIDENT: 0, STEPWISE: [0, 2]}\n";
  check(off_chip + "sizes: {nx: 3, ny: 45, nz: 1, steps: 9}\n", 2);
  check(off_chip +
            "sizes: {nx: 1024, ny: l2_bytes // 90000, nz: 8, steps: 3}\nwhere: grain == 8 and bands > 1\n",
        2);
  const std::string deep = "sizes: {nx: [137, 136], ny: 71, nz: 75, steps: 5}\nwhere: tiles_across > 1\n";
  check(off_chip + deep, 4);
  // Only the stream has a fallback that moves data another way.
  check("params: {RESIDENT: 0, STEPWISE: 0}\n" + deep, 2, {"--arch", "sm_75"});
}

TEST_CASE("the other tuned variants are clean under the sanitizer") {
  if (!has_sanitizer()) return;
  check_all_clean("kernel: vector_add\nvariants: [tuned]\nsizes: {n: 100003}\nparams: {BURST: [0, 1]}\n", 2);
  check_all_clean("kernel: triangles\nvariants: [aos_tuned]\nsizes: {n: 10007, pattern: [set, move]}\n", 2);
  check_all_clean("kernel: rates\nvariants: [tuned]\nsizes: {nsets: 67, ncells: [3, 1024, 1031]}\n", 3);
  check_all_clean(
      "kernel: transfer\nvariants: [staged, batched]\n"
      "sizes: {bytes: 70001, copies: 7, direction: both, memory: [pageable, pinned]}\n",
      3);
}

}  // namespace runner::test

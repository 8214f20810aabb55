// The built-in kernels and the shipped experiments, as far as they go without a GPU.
#include "support/lab.h"
#include "support/workloads.h"

namespace runner::test {

TEST_CASE("the cpu variants are right at odd sizes") { check_odd_sizes("cpu"); }
TEST_CASE("the cpu variants are right on random sizes and data") { check_random_sizes("cpu"); }
TEST_CASE("rates gives the classic table on the CPU") { check_classic_rates("cpu"); }
TEST_CASE("hotspot gives the known values on Rodinia's data on the CPU") { check_rodinia_data("cpu"); }
TEST_CASE("rates gives pynucastro's values on the CPU") { check_reaclib_data("cpu"); }

TEST_CASE("every built-in CUDA variant compiles for each architecture and fits its signature") {
  const Sandbox box;
  for (const std::string arch : {"sm_75", "sm_80", "sm_90"}) {
    for (const std::string kernel : {"vector_add", "transfer", "triangles", "rates", "hotspot"}) {
      Words words = {"check",  source_folder() / text("experiments/{}.yaml", kernel),
                     "--arch", arch,
                     "--set",  "timeout=10min"};
      // One size for each of the tuned hotspot's designs.
      if (words[1].ends_with("hotspot.yaml"))
        words.insert(
            words.end(),
            {"--set", "sizes=[{nx: [256, 4096], ny: 512, nz: 8}, {nx: 8323, ny: 19, nz: 21}, {steps: 1}]"});
      const Outcome outcome = box.runner(words);
      CHECK_MESSAGE(outcome.status == 0, kernel, " ", arch, ": ", outcome.err);
      CHECK_CONTAINS(outcome.out, text(" on {}\n", arch));
    }
  }
  CHECK_FALSE(fs::exists(box.database()));
}

TEST_CASE("hotspot takes no tile that is wider than a block can be") {
  const Sandbox box;
  box.write("line.yaml",
            "kernel: hotspot\nvariants: [tuned]\nsizes: {nx: 4 * 1100 * sm_count, ny: 1, nz: 1}\n"
            "where: not on_chip or tile_threads <= max_threads_per_block\ntimeout: 10min\n");
  CHECK_CONTAINS(box.runner({"check", "line.yaml", "--arch", "sm_90"}).out, "1 case at 1 size on sm_90");
}

TEST_CASE("the classic experiments and the examples pass check") {
  const Sandbox box;
  for (const char* name : {"vector_add-classic", "transfer-classic", "triangles-classic", "rates-classic",
                           "examples/saxpy", "examples/matmul", "examples/reduction", "examples/convolution",
                           "examples/transpose", "benchmarks/spin"}) {
    const Outcome outcome =
        box.runner({"check", source_folder() / text("experiments/{}.yaml", name), "--set", "timeout=10min"});
    CHECK_MESSAGE(outcome.status == 0, name, ": ", outcome.err);
  }
}

TEST_CASE("variants that were asked for and need a GPU are skipped on the CPU") {
  const Sandbox box;
  box.write("add.yaml", "kernel: vector_add\nsizes: {n: 8}\nvariants: [baseline, cpu]\nrepetitions: 1\n");
  CHECK(box.runner({"add.yaml", "--device", "cpu"}).status == 0);
  CHECK(box.rows("SELECT variant, status FROM results ORDER BY 1") ==
        Rows{{"baseline", "skipped"}, {"cpu", "ok"}});
  CHECK(box.runner({"add.yaml", "--device", "cpu", "--set", "variants=[baseline]"}).status == 3);
  CHECK(box.runner({"add.yaml", "--device", "cuda:99"}).status == 3);
  CHECK(box.runner({"add.yaml", "--device", "gpu"}).status == 2);
}

}  // namespace runner::test

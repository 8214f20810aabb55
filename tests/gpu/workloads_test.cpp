#include "support/workloads.h"

#include "gpu/gpu.h"

namespace runner::test {

TEST_CASE("every built-in variant is right at odd sizes") {
  if (has_gpu()) check_odd_sizes("cuda:0");
}

TEST_CASE("every built-in variant is right on random sizes and data") {
  if (has_gpu()) check_random_sizes("cuda:0");
}

TEST_CASE("the built-in variants' code for the oldest architecture is right too") {
  if (!has_gpu()) return;
  check_odd_sizes("cuda:0", "sm_75");
  check_random_sizes("cuda:0", "sm_75");
  check_hotspot_off_chip("sm_75");
}

TEST_CASE("hotspot is right in slabs along each axis, of one block or many, in one pass or several") {
  if (!has_gpu()) return;
  const Sandbox box;
  run_verified(box, R"(kernel: hotspot
variants: [tuned]
sizes:
  - {nx: 301, ny: 9, nz: 11, steps: [3, 101]}
  - {nx: 7, ny: 401, nz: 10, steps: [3, 101]}
  - {nx: 10, ny: 9, nz: 333, steps: [3, 101]}
params: {RESIDENT: 2, SLAB: [8, 100]}
where: [on_chip and slabs > 1]
)",
               {"--device", "cuda:0"});
  CHECK(box.value("SELECT count(*) FROM results") == "12");
}

TEST_CASE("hotspot is right streamed and stepwise, from one cell to grids larger than the cache") {
  if (has_gpu()) check_hotspot_off_chip();
}

TEST_CASE("transfer is right when its ring is short and goes round many times") {
  if (!has_gpu()) return;
  const Sandbox box;
  run_verified(box, R"(kernel: transfer
variants: [staged, batched]
sizes: {bytes: 700001, copies: 3, direction: [up, down, both]}
params: {THREADS: [1, 5], CHUNK: 150000, RING: [150000, 450000]}
)",
               {"--device", "cuda:0"});
  CHECK(box.value("SELECT count(*) FROM results") == "24");
}

TEST_CASE("rates gives the classic table") {
  if (has_gpu()) check_classic_rates("cuda:0");
}

TEST_CASE("hotspot gives the known values on Rodinia's data") {
  if (has_gpu()) check_rodinia_data("cuda:0");
}

TEST_CASE("rates gives pynucastro's values") {
  if (has_gpu()) check_reaclib_data("cuda:0");
}

TEST_CASE("a rerun gives the same output hashes with the same timers") {
  if (!has_gpu()) return;
  const Sandbox box;
  CHECK(box.runner({source_folder() / "experiments/hotspot.yaml"}).status == 0);
  CHECK(box.runner({"rerun", "last"}).status == 0);
  const auto cases = [&](int run) {
    return box.rows(text(
        "SELECT variant, block, output_hash, timer FROM results WHERE verified AND run_id = {} ORDER BY 1, 2",
        run));
  };
  CHECK(cases(1).size() == 4);
  CHECK(cases(1) == cases(2));
  CHECK(box.value("SELECT count(*) FROM results WHERE device_uuid LIKE 'GPU-%' AND driver NOT NULL AND "
                  "compiler NOT NULL AND "
                  "registers > 0 AND occupancy > 0 AND sm_clock_mhz > 0 AND temperature_c > 0") == "8");
}

TEST_CASE("a seed gives the same bytes on the GPU and the CPU") {
  if (!has_gpu()) return;
  const Sandbox box;
  box.write("seeds.yaml", R"(variants: [gpu, cpu]
repetitions: 1
sizes: {Type: [float16, bfloat16, float32, float64], memory: [device, pinned, pageable, managed]}
kernel:
  sizes: {Type: float32, memory: device}
  buffers:
    normal: {type: Type, count: 100003, memory: memory, init: {normal: [1, 3]}, role: inout}
    uniform: {type: Type, count: 100003, memory: memory, init: {uniform: [-7, 0.1]}, role: inout}
    whole: {type: int16, count: 100003, memory: memory, init: {uniform: [-5, 500]}, role: inout}
  reference: cpu
  tolerance: {rel: 0}
  variants:
    gpu: {steps: [{fill: whole, count: 3, value: 1}]}
    cpu: {device: cpu, steps: [{fill: whole, count: 3, value: 1}]}
)");
  CHECK(box.runner({"seeds.yaml"}).status == 0);
  CHECK(box.rows("SELECT count(*), sum(verified), count(DISTINCT output_hash), count(DISTINCT device) FROM "
                 "results") == Rows{{"32", "16", "4", "2"}});
}

}  // namespace runner::test

// What a sample holds and what it does not. Durations here are known waits, far apart, and say nothing of
// speed.
#include "base/process.h"
#include "gpu/gpu.h"

namespace runner::test {
namespace {

constexpr const char* kCalls = R"(
#include <unistd.h>
extern "C" int stall(void* const*, void*) { return usleep(20000); }
extern "C" int elsewhere(void* const*, void*) {
  static cudaStream_t own = nullptr;
  if (own == nullptr) cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
  spin<<<1, 1, 0, own>>>(200000);
  return cudaGetLastError();
}
extern "C" int synchronises(void* const*, void* stream) {
  spin<<<1, 1, 0, (cudaStream_t)stream>>>(200000);
  return cudaDeviceSynchronize();
}
)";

}  // namespace

TEST_CASE("a host stall between steps is not in the sample, and work on another stream is") {
  if (!has_gpu()) return;
  const Sandbox box;
  write_gpu_lab(box, kCalls, R"(
stalled: {source: gpu.cu, grid: 1, steps: [*twice, {call: stall}, *twice]}
elsewhere: {source: gpu.cu, grid: 1, steps: [*twice, {call: elsewhere}]}
)",
                "repetitions: 5");
  for (const char* timer : {"cupti", "events"}) {
    CHECK(box.runner({"gpu.yaml", "--set", text("timer={}", timer)}).status == 0);
    CHECK(of(box, "stalled", "max_us < 10000") == "1");
    CHECK(of(box, "elsewhere", "min_us >= 200") == "1");
    CHECK(of(box, "elsewhere", "timer") == timer);
  }
}

TEST_CASE("a call that synchronises, blocking launches and lazy loading do not deadlock") {
  if (!has_gpu()) return;
  const Sandbox box;
  write_gpu_lab(box, kCalls, R"(
plain: {source: gpu.cu, grid: 1, steps: [*twice]}
synchronises: {source: gpu.cu, grid: 1, steps: [*twice, {call: synchronises}]}
)",
                "repetitions: 5\nwarmup: 0\ntimeout: 5s");
  for (const char* setting : {"CUDA_MODULE_LOADING=LAZY", "CUDA_LAUNCH_BLOCKING=1"}) {
    CHECK(box.runner({"gpu.yaml"}, {setting}).status == 0);
    // Under the gate's patience of 5 ms, so no sample waited for it.
    CHECK(of(box, "synchronises", "min_us BETWEEN 200 AND 5000") == "1");
    CHECK(of(box, "plain", "timer") == of(box, "synchronises", "timer"));
  }
}

TEST_CASE("the same case first and last in a sweep shares one timer with its fellow finalists") {
  if (!has_gpu()) return;
  const Sandbox box;
  write_gpu_lab(box, "",
                "swept: {source: gpu.cu, steps: [{<<: *twice, cover: n}, {launch: spin, args: [50000], "
                "block: 1, grid: 1}]}",
                "launch: {block: [256, 32, 64, 256]}");
  CHECK(box.runner({"gpu.yaml"}).status == 0);
  CHECK(box.rows("SELECT count(*), count(DISTINCT timer), min(timer) FROM results") ==
        Rows{{"4", "1", "cupti"}});
  CHECK(box.value("SELECT count(*) > 0 FROM samples WHERE final > 0") == "1");
  CHECK(box.value("SELECT max(median_us) < 1.01 * min(median_us) FROM results WHERE block = '256'") == "1");
}

TEST_CASE("two runners take turns on one GPU") {
  if (!has_gpu()) return;
  const Sandbox box;
  write_gpu_lab(box, "", "slow: {source: gpu.cu, grid: 1, steps: [*twice, {launch: spin, args: [2e7]}]}",
                "repetitions: 30");
  const pid_t first = box.start({"gpu.yaml"});
  const pid_t second = box.start({"gpu.yaml"});
  CHECK_CONTAINS(box.finish(first).err + box.finish(second).err, "waiting for another runner");
  CHECK(box.rows("SELECT count(*), sum(disturbed) FROM results WHERE verified") == Rows{{"2", "0"}});
}

TEST_CASE("another process on the GPU marks the samples, with one warning") {
  if (!has_gpu()) return;
  const Sandbox box;
  write_gpu_lab(box, R"(
#include <unistd.h>
#include <stdlib.h>
#include <stdio.h>
extern "C" int intrude(void* const*, void*) {
  // A process that holds a context for three seconds, and says when it has it.
  FILE* other = popen("python3 -c \"import ctypes as c, time; d = c.CDLL('libcuda.so.1'); d.cuInit(0); "
                      "d.cuDevicePrimaryCtxRetain(c.byref(c.c_void_p()), 0); print(flush=True); time.sleep(3)\"", "r");
  return fgetc(other) == '\n' ? usleep(300000) : 1;
}
)",
                "shared: {source: gpu.cu, grid: 1, setup: [{call: intrude}], steps: [*twice]}",
                "repetitions: 5");
  if (!find_program("python3")) return skip("there is no python3 to be the other process");
  const Outcome outcome = box.runner({"gpu.yaml"});
  CHECK(outcome.status == 0);
  CHECK(outcome.err.find("in use by another process") == outcome.err.rfind("in use by another process"));
  CHECK_CONTAINS(outcome.err, "in use by another process");
  CHECK(box.rows("SELECT count(*), sum(disturbed) FROM samples WHERE NOT warmup") == Rows{{"5", "5"}});
}

TEST_CASE("energy is a plausible power times the sample's time") {
  if (!has_gpu()) return;
  const Sandbox box;
  write_gpu_lab(box, "", "slow: {source: gpu.cu, grid: 1, steps: [*twice, {launch: spin, args: [1e6]}]}",
                "repetitions: 3\nenergy: true");
  CHECK(box.runner({"gpu.yaml"}).status == 0);
  CHECK(of(box, "slow", "joules / median_us * 1e6 BETWEEN 5 AND 1500") == "1");
}

}  // namespace runner::test

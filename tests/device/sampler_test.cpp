// The timing sequence on one made-up GPU, whose kernel takes 50 us and a nanosecond for each thread of a
// block.
#include <set>

#include "device/rig.h"

namespace runner::test {

TEST_CASE("a sample holds the steps, and none of the resetting, flushing and checking around them") {
  const Rig rig("launch: {block: [128, 1024]}\nrepetitions: 25");
  const Outcome outcome = rig.on("90", {"rig.yaml"});
  CHECK_MESSAGE(outcome.status == kDone, outcome.err);
  CHECK(rig.rows("SELECT DISTINCT block, time_ns, verified, samples.disturbed, sm_clock_mhz, temperature_c "
                 "FROM results JOIN samples USING (case_id) ORDER BY 2") ==
        Rows{{"128", "50128", "1", "0", "1980", "41"}, {"1024", "51024", "1", "0", "1980", "41"}});
}

TEST_CASE("a throttled GPU's samples are kept and marked, with one warning") {
  const Rig rig("sizes: {n: [10, 20]}\nlaunch: {block: [128, 1024]}\nrepetitions: 5");
  const Outcome outcome = rig.on("90", {"rig.yaml"}, {"STAND_IN_THROTTLE=1"});
  CHECK(outcome.status == kDone);
  CHECK_CONTAINS(outcome.err, "cuda:0 is throttled by power cap");
  CHECK(outcome.err.find("warning") == outcome.err.rfind("warning"));
  CHECK_CONTAINS(outcome.out, "disturbed");
  CHECK(rig.rows("SELECT count(*), sum(disturbed) FROM samples WHERE NOT warmup") == Rows{{"20", "20"}});
  CHECK(rig.rows("SELECT DISTINCT throttle, sm_clock_mhz FROM results") == Rows{{"power cap", "900"}});
}

TEST_CASE("on a GPU that slows during the run, the same case first and last is a tie") {
  const Rig rig("launch: {block: [128, 1024, 1000, 128]}\nrepetitions: 1000");
  const Outcome outcome = rig.on("90", {"rig.yaml"}, {"STAND_IN_DRIFT=1"});
  CHECK(rig.value("SELECT max(time_ns) > 1.1 * min(time_ns) FROM samples") == "1");
  CHECK(rig.value("SELECT max(ci_low_us) <= min(ci_high_us) FROM results WHERE block = '128'") == "1");
  CHECK_CONTAINS(outcome.out, "tie");
}

TEST_CASE("whichever call to the driver fails, the run ends and no wrong time is stored") {
  const Rig rig("repetitions: 1\nwarmup: 0");
  std::set<int> statuses;
  for (int call = 1, untroubled = 0; untroubled < 10; ++call) {
    INFO("call ", call);
    const Outcome outcome = rig.on("90", {"rig.yaml"}, {text("STAND_IN_FAIL={}", call)});
    statuses.insert(outcome.status);
    untroubled = outcome.status == kDone ? untroubled + 1 : 0;
  }
  CHECK(statuses == std::set<int>{kDone, kFailed, kMachineCannot});
  CHECK(rig.column("SELECT DISTINCT time_ns FROM samples") == Words{"50256"});
  CHECK(rig.column("SELECT DISTINCT verified FROM results WHERE status = 'ok'") == Words{"1"});
  CHECK(rig.value("SELECT count(*) FROM runs WHERE status = 'running'") == "0");
}

TEST_CASE("only a run that times single launches gives up the driver's other queues") {
  const Rig rig("repetitions: 1");
  // This reference is loaded by the worker, and reports what the driver was told there.
  rig.write("rig.cpp", read_file(rig.path("rig.cpp")) + R"(
#include <stdlib.h>
static const char* queues = getenv("CUDA_DEVICE_MAX_CONNECTIONS");
static int said = fprintf(stderr, "queues: %s\n", queues ? queues : "default");
)");
  const std::string yaml = read_file(rig.path("rig.yaml"));
  rig.write("calls.yaml", yaml + "    calls: {source: rig.cpp, steps: [{call: twice, args: [n, x, y]}]}\n");
  rig.write(
      "pair.yaml",
      yaml + "    pair: {source: rig.cu, steps: [&one {launch: twice, args: [n, x, y], cover: n}, *one]}\n");
  const auto said = [&](const Words& files, const Words& environment = {}) {
    Words lines = split(rig.on("90", files, environment).err, '\n');
    std::erase_if(lines, [](const std::string& line) { return !line.starts_with("queues: "); });
    lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
    return lines;
  };
  CHECK(said({"rig.yaml", "calls.yaml"}) == Words{"queues: 1", "queues: default"});
  CHECK(said({"pair.yaml"}) == Words{"queues: default"});
  CHECK(rig.column("SELECT DISTINCT steps FROM results WHERE variant = 'pair'") == Words{"2"});
  CHECK(said({"rig.yaml"}, {"CUDA_DEVICE_MAX_CONNECTIONS=4"}) == Words{"queues: 4"});
}

TEST_CASE("a driver that is there and does not start is an error, not a reason to use the CPU") {
  const Rig rig("repetitions: 1");
  const Outcome outcome = rig.on("", {"rig.yaml"});
  CHECK(outcome.status == kMachineCannot);
  CHECK_CONTAINS(outcome.err, "does not start");
  CHECK(rig.on("", {"rig.yaml", "--device", "cpu"}).status == kDone);
}

}  // namespace runner::test

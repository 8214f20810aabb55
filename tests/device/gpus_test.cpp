// Several made-up GPUs, of one model and of two.
#include <csignal>

#include "device/rig.h"
#include "store/tamper.h"

namespace runner::test {
namespace {

constexpr const char* kSixSizes =
    "sizes: {n: {from: 1, to: 6}}\nlaunch: {block: [128, 1024]}\nrepetitions: 2\n";

// Leaves a run that has its first three sizes.
void interrupt(const Rig& rig, const std::string& gpus, const Words& words) {
  rig.write("hold", "");
  const pid_t runner = rig.start(words, Rig::machine(gpus));
  wait_until([&] { return fs::exists(rig.path("held")); });
  ::kill(runner, SIGINT);
  REQUIRE(rig.finish(runner).status == kInterrupted);
  fs::remove(rig.path("hold"));
}

}  // namespace

TEST_CASE("GPUs of one model share a size's cases, and its finalists are measured on one of them") {
  const Rig rig("launch: {block: {from: 100, to: 1000, step: 15}}\nrepetitions: 3");
  CHECK(rig.on("90,90,90", {"rig.yaml", "--device", "all"}).status == kDone);
  CHECK(
      rig.rows(
          "SELECT count(*), count(DISTINCT block), sum(verified), count(DISTINCT device) > 1 FROM results") ==
      Rows{{"61", "61", "61", "1"}});
  CHECK(
      rig.value("SELECT count(DISTINCT device) FROM results JOIN samples USING (case_id) WHERE final > 0") ==
      "1");
}

TEST_CASE("each GPU model gets every case, and is ranked apart") {
  const Rig rig(kSixSizes);
  CHECK(rig.on("90,90,80", {"rig.yaml", "--device", "cuda:0,cuda:2"}).status == kDone);
  CHECK(rig.rows("SELECT device, device_name, arch, count(*), min(median_us), max(median_us) FROM best GROUP "
                 "BY 1") == Rows{{"cuda:0", "Model 90", "sm_90", "6", "50.128", "50.128"},
                                 {"cuda:2", "Model 80", "sm_80", "6", "100.128", "100.128"}});
  CHECK(rig.value("SELECT sum(verified) FROM results WHERE instr(compile_options, arch)") == "24");
  CHECK(rig.on("90", {"rig.yaml", "--device", "cuda:1"}).status == kMachineCannot);
}

TEST_CASE("the limit on cases holds for each model, so check accepts what a run does") {
  const Rig rig("sizes: {n: [1, 2]}\nlaunch: {block: {from: 1, to: 1000}, grid: {from: 1, to: 50}}");
  const Outcome checked = rig.runner({"check", "rig.yaml"});
  CHECK_CONTAINS(checked.out, "100000 cases at 2 sizes on sm_90");
  CHECK_CONTAINS(checked.out, "2 cases at 2 sizes on the CPU");
}

TEST_CASE("a GPU that fails hands its cases to the others, and only the last one's failure ends the run") {
  const Rig rig("sizes: {n: {from: 1, to: 40}}\nlaunch: {block: [128, 1024]}\nrepetitions: 20");
  const Outcome outcome = rig.on("90,90", {"rig.yaml", "--device", "all"}, {"STAND_IN_BREAK=1"});
  CHECK(outcome.status == kDone);
  CHECK_CONTAINS(outcome.err, "cuda:1 failed, and leaves its cases to the others");
  CHECK(rig.rows("SELECT count(*), sum(verified), min(samples), max(device) FROM results") ==
        Rows{{"80", "80", "20", "cuda:0"}});

  CHECK(rig.on("90", {"rig.yaml"}, {"STAND_IN_BREAK=0"}).status == kMachineCannot);
  CHECK(rig.on("90", {"resume", "last"}).status == kDone);
  CHECK(rig.value("SELECT sum(verified) FROM results WHERE run_id = 2") == "80");
}

TEST_CASE("a rerun on another GPU model works out its grids afresh, and says what differs") {
  const Rig rig("launch: {grid: [resident, 2 * sm_count]}\nrepetitions: 2");
  CHECK(rig.on("90", {"rig.yaml"}).status == kDone);
  const Outcome rerun = rig.on("80", {"rerun", "last"});
  CHECK(rerun.status == kDone);
  for (const char* words : {"device: Model 90 -> Model 80", "different devices",
                            "2 of 2 outputs bit-identical", "grid=2 * sm_count"})
    CHECK_CONTAINS(rerun.out, words);
  CHECK(rig.rows("SELECT DISTINCT run_id, grid, compile_options LIKE '%sm_80%', verified FROM results") ==
        Rows{{"1", "180", "0", "1"}, {"2", "160", "1", "1"}});
  CHECK(rig.runner({"compare", "1", "2"}).status == kBadInput);
}

TEST_CASE("a rerun gives each model the cases that its own search tried") {
  const Rig rig(
      "launch: {block: {from: 100, to: 1000}}\nsearch: {strategy: guided, budget: 40}\nrepetitions: 1");
  CHECK(rig.on("90,80", {"rig.yaml", "--device", "all"}).status == kDone);
  // The searches find the same on these GPUs, so one of them is made to have stopped early.
  tamper(rig.database(), "DELETE FROM cases WHERE median_ns > 100500");
  const auto tried = [&](int run) {
    return rig.rows(text("SELECT device_name, block FROM results WHERE run_id = {} ORDER BY 1, 2", run));
  };
  CHECK(rig.on("80,90", {"rerun", "1", "--device", "all"}).status == kDone);
  CHECK(tried(2) == tried(1));
  CHECK(rig.on("90", {"rerun", "1"}).status == kDone);
  CHECK(tried(3).size() == 40);
}

TEST_CASE("resume refuses another GPU model, and a machine that lacks one of the run's devices") {
  const Rig rig(kSixSizes + std::string("variants: [gpu, cpu]"));
  interrupt(rig, "90", {"rig.yaml"});
  const Rows finished = rig.rows("SELECT * FROM results");
  const Outcome other = rig.on("80", {"resume", "1"});
  CHECK(other.status == kMachineCannot);
  CHECK_CONTAINS(other.err, "Model 80");
  CHECK(rig.on("90", {"resume", "1", "--device", "cpu"}).status == kMachineCannot);
  CHECK(rig.rows("SELECT * FROM results") == finished);

  CHECK(rig.on("80,90", {"resume", "1", "--device", "cuda:1"}).status == kDone);
  CHECK(rig.rows("SELECT count(*), sum(status = 'ok') FROM results") == Rows{{"18", "18"}});
}

TEST_CASE("resume repeats no case where the models have changed places") {
  const Rig rig(kSixSizes);
  interrupt(rig, "90,80", {"rig.yaml", "--device", "all"});
  CHECK(rig.on("90", {"resume", "1"}).status == kMachineCannot);
  CHECK(rig.on("80,90", {"resume", "1"}).status == kDone);
  CHECK(rig.rows("SELECT count(*), count(DISTINCT device_name || sizes || block) FROM results") ==
        Rows{{"24", "24"}});
}

}  // namespace runner::test

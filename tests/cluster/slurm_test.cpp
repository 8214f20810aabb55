// These use the private cluster of `make test-cluster`, and never one that happens to be in reach.
#include <cstdlib>

#include "base/process.h"
#include "cluster/sweep.h"

namespace runner::test {
namespace {

bool has_test_cluster() {
  if (std::getenv("RUNNER_TEST_SLURM") != nullptr) return true;
  skip("it needs the Slurm that `make test-cluster` starts");
  return false;
}

std::string slurm(const Words& command) {
  const Finished finished = run_program(command);
  REQUIRE_MESSAGE(finished.status == 0, join(command, " "), ": ", finished.output);
  return std::string(trim(finished.output));
}

// The only array in the queue.
std::string task_name(int task) {
  for (const std::string& line : split(slurm({"squeue", "--noheader", "--array", "--format=%i"}), '\n')) {
    if (line.ends_with(text("_{}", task))) return line;
  }
  FAIL("the task is not in the queue");
  return {};
}

void wait_for_slurm() {
  wait_until([] { return slurm({"squeue", "--noheader"}).empty(); });
}

// Has `disturb` stop the first shard halfway, and checks that Slurm starts it again and that it carries on.
void check_carries_on(const Words& sbatch_options, const std::function<void()>& disturb) {
  Sweep sweep;
  sweep.hold(4);
  Words options = {"--shards", "3", "--"};
  options.append_range(sbatch_options);
  sweep.submit(options);
  sweep.wait_for_arrival(4);
  const std::string before = sweep.timings(sweep.shard_file("shard-0.db"), 0);
  disturb();
  sweep.wait_for_arrival(4);
  CHECK_CONTAINS(sweep.expect(0, {"show"}).out, "RUNNING");
  sweep.release(4);
  wait_for_slurm();
  CHECK_CONTAINS(read_file(sweep.shard_file("shard-0.log")), "owns 6 of 18 cases, and has 3 already");
  CHECK(sweep.timings(sweep.database(), 0) == before);
  sweep.check_whole();
}

TEST_SUITE_BEGIN("slurm");

TEST_CASE("submit --wait runs a split size below a hostile path") {
  if (!has_test_cluster()) return;
  const Sweep sweep;
  std::string name(kHostileName);
  std::string log = "shard-2.log";
  SUBCASE("with patterns") {}
  SUBCASE("with a backslash") {
    name += "\\";
    log = "shards.log";
  }
  const std::string database = name + "/r.db";
  const Outcome outcome =
      sweep.expect(0, {"submit", "sweep.yaml", "--shards", "3", "--device", "cpu", "--wait", "--db", database,
                       "--set", "sizes.n=2", "--set", "save={y: y.bin}", "--", "--comment", name});
  CHECK_CONTAINS(outcome.out, ": complete");
  CHECK_CONTAINS(outcome.err, "3 cases, 3 verified");
  CHECK(fs::file_size(sweep.path("y.bin")) == 16);
  const fs::path logs = fs::directory_iterator(sweep.path(database + "-shards"))->path();
  CHECK_CONTAINS(read_file(logs / log), "shard 2 owns 1 of 3 cases");
  CHECK_FALSE(fs::exists(sweep.path("owned")));
}

TEST_CASE("a requeued task carries on") {
  if (!has_test_cluster()) return;
  check_carries_on({"--time=10"}, [] { slurm({"scontrol", "requeue", task_name(0)}); });
}

TEST_CASE("a pre-empted task carries on") {
  if (!has_test_cluster()) return;
  check_carries_on({"--time=10"}, [] {
    slurm({"sbatch", "--partition=urgent", "--exclusive", "--output=/dev/null", "--wrap=true"});
  });
}

TEST_CASE("a task that is running out of time carries on") {
  if (!has_test_cluster()) return;
  // With five minutes' notice, a lower limit brings the warning at Slurm's next look.
  check_carries_on({"--time=10", "--signal=B:USR1@300"},
                   [] { slurm({"scontrol", "update", "JobId=" + task_name(0), "TimeLimit=5"}); });
}

TEST_CASE("a cancelled task's cases are named, and resume submits only that task") {
  if (!has_test_cluster()) return;
  Sweep sweep;
  sweep.hold(5);
  sweep.submit({"--shards", "3"});
  sweep.wait_for_arrival(5);
  CHECK_CONTAINS(sweep.expect(2, {"resume", "1"}).err, "still has jobs");
  slurm({"scancel", task_name(1)});
  wait_for_slurm();
  sweep.release(5);

  CHECK(sweep.value("SELECT count(*) FROM results") == "15");
  const std::string shown = sweep.expect(0, {"show"}).out;
  CHECK_CONTAINS(shown, ": interrupted");
  CHECK_CONTAINS(shown, "2 of 3 shards finished; 15 of 18 cases measured");
  CHECK_CONTAINS(shown, "n=5 gated P=2");
  const std::string before = sweep.timings(sweep.database(), 1);
  const std::string first_log = read_file(sweep.shard_file("shard-0.log"));

  CHECK_CONTAINS(sweep.expect(0, {"resume", "1", "--wait"}).err, "runs 1 shard (1)");
  CHECK(read_file(sweep.shard_file("shard-0.log")) == first_log);
  CHECK(sweep.timings(sweep.database(), 1) == before);
  sweep.check_whole();
}

TEST_CASE("Slurm's refusal leaves no run") {
  if (!has_test_cluster()) return;
  const Sweep sweep;
  CHECK_CONTAINS(sweep.expect(3, {"submit", "sweep.yaml", "--", "--partition=none"}).err,
                 "invalid partition");
  CHECK(fs::is_empty(sweep.path("results")));
}

TEST_SUITE_END();

}  // namespace
}  // namespace runner::test

#include <csignal>

#include "cluster/allotment.h"
#include "cluster/census.h"
#include "cluster/sweep.h"

namespace runner::test {
namespace {

void run_shards(const Sweep& sweep, const std::vector<int>& shards) {
  for (const int shard : shards) sweep.expect(0, {"shard", "1", std::to_string(shard)});
}

TEST_CASE("sizes stay whole while there are enough, and else the largest is split most") {
  using Owners = std::vector<std::vector<int>>;
  CHECK(deal_sizes({5, 5, 5}, 3) == Owners{{0}, {1}, {2}});
  CHECK(deal_sizes({2, 9, 3, 4}, 2) == Owners{{1}, {0}, {1}, {1}});
  CHECK(deal_sizes({10, 100}, 4) == Owners{{0}, {1, 2, 3}});
  CHECK(deal_sizes({1, 2}, 9) == Owners{{0}, {1, 2}});
  CHECK(ranges_text({0, 1, 2, 5, 7, 8}) == "0-2,5,7-8");
}

TEST_CASE("shards run side by side from the archive, and gather to a local run's cases") {
  Sweep sweep;
  sweep.submit({"--prepare", "--shards", "3", "--tag", "wide"});
  sweep.write("sweep.cpp", "#error edited");
  fs::remove(sweep.path("sweep.yaml"));
  std::vector<pid_t> shards;
  for (const char* shard : {"0", "1", "2"})
    shards.push_back(sweep.start({"shard", "wide", shard}, sweep.environment));
  for (const pid_t shard : shards) CHECK(sweep.finish(shard).status == 0);
  CHECK(
      sweep.ask(sweep.shard_file("shard-1.db"), "SELECT size_index, count(*) AS n FROM results GROUP BY 1") ==
      sweep.ask(sweep.database(), "SELECT 1 AS size_index, 3 AS n UNION SELECT 4, 3"));
  CHECK_CONTAINS(sweep.expect(0, {"gather", "wide"}).err, "18 cases, 18 verified");
  CHECK_FALSE(fs::exists(sweep.path("results/results.db-shards")));
  CHECK_CONTAINS(sweep.expect(0, {"gather", sweep.uuid}).err, "is complete");
  CHECK_CONTAINS(sweep.expect(0, {"shard", sweep.uuid, "0"}).err, "is complete");

  sweep.write("sweep.yaml", kSweep);
  sweep.write("sweep.cpp", kSweepSource);
  sweep.check_whole();
  sweep.expect(0, {"rerun", "wide"});
  CHECK(sweep.cases_of(3) == sweep.cases_of(1));
}

TEST_CASE("a split size's finalists and outputs wait for the gathering") {
  Sweep sweep;
  const Words search = {"--set", "sizes.n=2",
                        "--set", "params.P={from: 1, to: 60}",
                        "--set", "search={strategy: random, budget: 24}",
                        "--set", "seed=7",
                        "--set", "save={y: y.bin}"};
  Words options = search;
  options.insert(options.end(), {"--prepare", "--shards", "2"});
  sweep.submit(options);
  run_shards(sweep, {1, 0});
  for (const char* shard : {"shard-0.db", "shard-1.db"})
    CHECK_CONTAINS(
        sweep.ask(sweep.shard_file(shard), "SELECT count(DISTINCT case_id), max(final) FROM samples"),
        "12,0");
  CHECK_FALSE(fs::exists(sweep.path("y.bin")));
  sweep.expect(0, {"gather", "1"});
  CHECK(fs::file_size(sweep.path("y.bin")) == 16);
  // All 24 do the same work, so some cannot be told from the best.
  CHECK(sweep.value("SELECT max(final) > 0 FROM samples") == "1");
  sweep.check_whole(search);
}

TEST_CASE("shards beyond the cases have nothing to do, and a wrong case fails the gathering") {
  Sweep sweep;
  sweep.submit({"--prepare", "--shards", "3", "--set", "sizes.n=1", "--set", "params.P=[1, 99]"});
  run_shards(sweep, {2, 0});
  sweep.expect(1, {"shard", "1", "1"});
  sweep.expect(1, {"gather", "1"});
  CHECK(sweep.column("SELECT status FROM results ORDER BY ordinal") == Words{"ok", "wrong"});
  CHECK(sweep.value("SELECT status FROM runs") == "complete");
}

TEST_CASE("a stopped shard carries on, and its dying worker is no fault") {
  for (const int signal : {SIGTERM, SIGKILL}) {
    Sweep sweep;
    sweep.submit({"--prepare", "--shards", "1", "--set", "sizes.n=[1, 4]"});
    sweep.hold(4);
    const pid_t shard = sweep.start({"shard", "1", "0"}, sweep.environment);
    const pid_t worker = sweep.wait_for_arrival(4);
    const std::string shown = sweep.expect(0, {"show"}).out;
    CHECK_CONTAINS(shown, ": running");
    CHECK_CONTAINS(shown, "0 of 1 shard finished, 1 running; 3 of 6 cases measured");
    CHECK_CONTAINS(sweep.expect(2, {"shard", "1", "0"}).err, "shard 0 is running already");
    CHECK_CONTAINS(sweep.expect(2, {"resume", "1"}).err, "still running");
    ::kill(worker, signal);
    ::kill(shard, signal);
    CHECK(sweep.finish(shard).status == (signal == SIGTERM ? 130 : 137));

    const std::string before = sweep.timings(sweep.shard_file("shard-0.db"), 0);
    sweep.release(4);
    run_shards(sweep, {0});
    sweep.expect(0, {"gather", "1"});
    CHECK(sweep.timings(sweep.database(), 0) == before);
    sweep.check_whole({"--set", "sizes.n=[1, 4]"});
  }
}

TEST_CASE("an early gathering names the missing cases, and resume measures only those") {
  Sweep sweep;
  sweep.submit({"--prepare", "--shards", "3"});
  CHECK_CONTAINS(sweep.expect(3, {"gather", "1"}).out, "0 of 3 shards finished");
  run_shards(sweep, {0, 1, 2});
  fs::remove(sweep.shard_file("shard-1.db"));
  const std::string said = sweep.expect(3, {"gather", "1"}).out;
  CHECK_CONTAINS(said, "2 of 3 shards finished; 12 of 18 cases measured");
  CHECK_CONTAINS(said, "n=5 gated P=3");
  CHECK_FALSE(said.contains("n=4"));
  CHECK_CONTAINS(sweep.expect(0, {"show"}).out, "n=2 gated P=1");
  CHECK(sweep.value("SELECT status FROM runs") == "interrupted");

  const std::string before = sweep.timings(sweep.database(), 0);
  sweep.expect(0, {"resume", "1"});
  CHECK(sweep.timings(sweep.database(), 0) == before);
  sweep.check_whole();
}

TEST_CASE("a shard refuses a machine that is not like the first shard's") {
  Sweep sweep;
  sweep.submit({"--prepare", "--shards", "3"});
  run_shards(sweep, {0});
  const std::string first = read_file(sweep.shard_file("allotment.json"));
  const auto refusal_with = [&](const std::string& after) {
    replace_file(sweep.shard_file("allotment.json"),
                 std::string(first).insert(first.find(after) + after.size(), "other "));
    return sweep.expect(3, {"shard", "1", "1"}).err;
  };
  CHECK_CONTAINS(refusal_with(R"("models":[")"), "one kind of node");
  CHECK_CONTAINS(refusal_with(R"("name":")"), "the cases depend on the machine");
  CHECK_CONTAINS(sweep.expect(2, {"shard", "1", "3"}).err, "shards are 0 to 2");
}

TEST_CASE("what cannot be sharded is refused before anything is stored") {
  const Sweep sweep;
  const auto refusal_of = [&](const std::string& option, const std::string& value) {
    return sweep.expect(2, {"submit", "sweep.yaml", "--prepare", option, value}).err;
  };
  CHECK_CONTAINS(refusal_of("--set", "search={strategy: guided, budget: 2}"),
                 "guided search cannot be sharded");
  CHECK_CONTAINS(refusal_of("--set", "search={strategy: random, time: 5s}"), "'time' cannot be sharded");
  CHECK_CONTAINS(refusal_of("--set", "save={y: y.bin}"), "more than one output");
  CHECK_CONTAINS(refusal_of("--shards", "0"), "from 1 to");
  CHECK_CONTAINS(refusal_of("--device", "gpu"), "no choice of devices");
  CHECK_FALSE(fs::exists(sweep.path("results")));
}

}  // namespace
}  // namespace runner::test

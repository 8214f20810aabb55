#include "store/made_up.h"
#include "store/tamper.h"
#include "support/support.h"

namespace runner::test {
namespace {

using Mode = Database::Mode;

void export_db(const Sandbox& box, const std::string& run, const std::string& from, const std::string& to) {
  REQUIRE(box.runner({"export", run, "--db", from, "--format", "db", "-o", to}).status == kDone);
}

TEST_CASE("merge adds runs whole, and twice is the same as once") {
  const Sandbox box;
  const FilesToArchive files = {{"/e.yaml", box.write("e.yaml", "kernel: saxpy")}};
  store_run(box.database(), made_up_run("mine"), {made_up_case(0, "a", 1000)}, RunStatus::kComplete, files);
  store_run(
      box.path("other.db"), made_up_run("theirs"),
      {made_up_case(0, "b", 2000, 256, 5000), failed(made_up_case(1, "c", 1), Status::kFault, "crashed")},
      RunStatus::kComplete, {*files.begin(), {"/k.cu", box.write("k.cu", "source")}});
  const std::string other = read_file(box.path("other.db"));

  CHECK(box.runner({"merge", "other.db", "./other.db", box.database()}).out == "added 1 run and 2 cases\n");
  const std::string once = read_file(box.database());
  CHECK(box.runner({"merge", "other.db"}).out == "added 0 runs and 0 cases\n");
  CHECK((read_file(box.database()) == once));
  CHECK((read_file(box.path("other.db")) == other));
  CHECK(box.value("SELECT count(*) FROM contents") == "2");
  CHECK(box.rows("PRAGMA foreign_key_check").empty());

  export_db(box, "theirs", box.database(), "back.db");
  CHECK((box.runner({"export", "1", "--format", "json", "--db", "back.db"}).out ==
         box.runner({"export", "1", "--format", "json", "--db", "other.db"}).out));
}

TEST_CASE("merge is all or nothing") {
  const Sandbox box;
  store_run(box.database(), made_up_run(), {});
  store_run(box.path("good.db"), made_up_run(), {made_up_case(0, "a", 1000)});
  store_run(box.path("bad.db"), made_up_run(), {made_up_case(0, "a", 1000)});
  tamper(box.path("bad.db"), "DROP TABLE sample_records");
  const std::string before = read_file(box.database());
  const Outcome outcome = box.runner({"merge", "good.db", "bad.db"});
  CHECK(outcome.status != kDone);
  CHECK_CONTAINS(outcome.err, "bad.db");
  CHECK((read_file(box.database()) == before));
}

TEST_CASE("a rerun finds its original in whatever order they arrive") {
  const Sandbox box;
  RunRecord rerun = made_up_run("rerun");
  rerun.rerun_of = store_run(box.path("both.db"), made_up_run("original"), {});
  store_run(box.path("both.db"), rerun, {});
  export_db(box, "rerun", "both.db", "rerun.db");
  box.runner({"merge", "rerun.db"});
  CHECK(box.value("SELECT rerun_of FROM runs") == "NULL");
  box.runner({"merge", "both.db"});
  CHECK(box.rows("SELECT run_id, tag, rerun_of FROM runs") ==
        Rows{{"1", "rerun", "2"}, {"2", "original", "NULL"}});
}

TEST_CASE("shards of one run gather into that run") {
  const Sandbox box;
  RunRecord planned = made_up_run();
  planned.planned_cases = 3;
  store_run(box.database(), planned, {}, RunStatus::kInterrupted);
  for (int i = 0; i < 3; ++i) {
    export_db(box, "1", box.database(), text("{}.db", i));
    Database shard(box.path(text("{}.db", i)), Mode::kWrite);
    continue_run(shard, 1);
    std::vector cases = {made_up_case(i, "a", 1000 + i)};
    write_cases(shard, 1, cases);
    end_run(shard, 1, RunStatus::kComplete);
  }
  export_db(box, "1", box.database(), "0.db");  // as a requeued task would; its case must survive

  box.runner({"merge", "2.db", "0.db"});
  CHECK(box.value("SELECT status FROM runs") == "interrupted");
  CHECK_CONTAINS(box.runner({"list", "runs"}).out, "2 of 3");
  CHECK(box.runner({"merge", "0.db", "1.db", "2.db"}).out == "added 0 runs and 1 case\n");
  CHECK(box.value("SELECT status FROM runs") == "complete");
  CHECK(box.rows("SELECT ordinal, count(*) FROM results JOIN samples USING (case_id) GROUP BY 1") ==
        Rows{{"0", "11"}, {"1", "11"}, {"2", "11"}});
}

TEST_CASE("the later state of a case wins, and a copy of a live run is not running") {
  const Sandbox box;
  Database live(box.path("live.db"), Mode::kCreate);
  const RunId run = begin_run(live, made_up_run(), {}).id;
  std::vector cases = {made_up_case(0, "a", 1000)};
  write_cases(live, run, cases);
  export_db(box, "1", "live.db", "early.db");
  box.runner({"merge", "live.db"});
  CHECK(box.value("SELECT status FROM runs") == "interrupted");

  cases[0].record.summary->median = 1100;
  write_cases(live, run, cases);
  end_run(live, run, RunStatus::kComplete);
  CHECK(box.runner({"merge", "live.db", "early.db"}).out == "added 0 runs and 0 cases, updated 1 case\n");
  CHECK(
      box.rows("SELECT status, (SELECT median_us FROM results), (SELECT count(*) FROM samples) FROM runs") ==
      Rows{{"complete", "1.1", "22"}});
}

}  // namespace
}  // namespace runner::test

#include "store/made_up.h"
#include "support/support.h"

namespace runner::test {
namespace {

using Mode = Database::Mode;

CaseWrite case_with_everything() {
  CaseWrite made = made_up_case(7, "it's; DROP TABLE cases", 4000);
  CaseRecord& record = made.record;
  record.size_index = 3;
  record.baseline = record.disturbed = record.cache_resident = true;
  record.message = "a \"note\"";
  record.tick_ns = 32;
  record.settled = false;
  record.items = 1e6;
  record.joules = 0.25;
  record.compile_options = "-O3";
  record.compile_ms = 41.5;
  record.registers = 24;
  record.shared_bytes = 1024;
  record.spill_bytes = 8;
  record.occupancy = 0.75;
  record.sm_clock_mhz = 1755;
  record.temperature_c = 61;
  record.throttle = "power";
  return made;
}

TEST_CASE("results shows each field of a case under its own name") {
  const Sandbox box;
  store_run(box.database(), made_up_run("nightly"), {case_with_everything()});
  const auto row = [&](const std::string& columns) {
    return join(box.rows("SELECT " + columns + " FROM results").at(0), "|");
  };
  CHECK(row("experiment, kernel, tag, variant, size_index, ordinal, baseline, sizes ->> 'n', block, grid") ==
        "sweep|saxpy|nightly|it's; DROP TABLE cases|3|7|1|1000000|256|3907");
  CHECK(row("status, message, verified, reference, timer, cache, tick_ns, settled, disturbed, "
            "cache_resident") == "ok|a \"note\"|1|reference|cupti|cold|32.0|0|1|1");
  CHECK(
      row("samples, rounds, median_us, min_us, mean_us, max_us, round(ci_low_us, 3), round(ci_high_us, 3)") ==
      "10|10|4.0|3.996|4.0|4.004|3.996|4.004");
  CHECK(row("gb_per_s, gflop_per_s, items_per_s, joules") == "3000.0|500.0|250000000000.0|0.25");
  CHECK(row("compiler, compile_options, compile_ms, registers, shared_bytes, spill_bytes, occupancy") ==
        "NVRTC 13.0|-O3|41.5|24|1024|8|0.75");
  CHECK(row("device, device_name, device_uuid, arch, driver, peak_gb_per_s, sm_clock_mhz, temperature_c, "
            "throttle") == "cuda:0|Model A|GPU-cuda:0|sm_90|580.1|2000.0|1755|61|power");
}

TEST_CASE("a case that is read and written again is the same") {
  const Sandbox box;
  store_run(box.database(), made_up_run(), {case_with_everything()});
  Database database(box.database(), Mode::kRead);
  CaseWrite again{read_case(database, 1).second, read_samples(database, 1)};
  again.record.id = 0;
  const Sandbox other;
  store_run(other.database(), made_up_run(), {again});
  CHECK(other.rows("SELECT * FROM results") == box.rows("SELECT * FROM results"));
  CHECK(other.rows("SELECT * FROM samples") == box.rows("SELECT * FROM samples"));
  CHECK_CONTAINS(refusal([&] { read_case(database, 2); }), "there is no case 2");
}

TEST_CASE("figures that do not exist are NULL") {
  const Sandbox box;
  CaseWrite wrong = case_with_everything();
  wrong.record.status = Status::kWrong;
  CaseWrite once = made_up_case(1, "once", 4000, 256, 1);
  once.record.flops = 0;
  store_run(box.database(), made_up_run(), {wrong, once});
  CHECK(
      box.rows("SELECT verified, coalesce(samples, median_us, ci_low_us, min_us, mean_us, max_us, gb_per_s, "
               "items_per_s, joules) FROM results WHERE status = 'wrong'") == Rows{{"0", "NULL"}});
  CHECK(box.rows("SELECT median_us, coalesce(ci_low_us, ci_high_us, gflop_per_s, items_per_s) FROM best") ==
        Rows{{"4.004", "NULL"}});
}

TEST_CASE("writing a case again replaces its row and adds to its samples") {
  const Sandbox box;
  Database database(box.database(), Mode::kCreate);
  const RunId run = begin_run(database, made_up_run(), {}).id;
  std::vector cases = {made_up_case(0, "a", 1000, 256, 5000), made_up_case(1, "b", 2000)};
  write_cases(database, run, cases);
  cases[0].samples = {{.time_ns = int64_t{1} << 40, .round = 11, .final = 1, .disturbed = true}};
  cases[0].record.summary->median = 1500;
  write_cases(database, run, std::span(cases).first(1));

  CHECK(box.rows("SELECT case_id, median_us FROM results ORDER BY 1") == Rows{{"1", "1.5"}, {"2", "2.0"}});
  CHECK(box.rows("SELECT * FROM samples WHERE final") ==
        Rows{{"1", "5001", "11", "0", "1099511627776", "1", "1"}});
  const std::vector<Sample> samples = read_samples(database, 1);
  REQUIRE(samples.size() == 5002);
  CHECK(samples.front().warmup);
  CHECK((samples.back().round == 11 && samples.back().final == 1 && samples.back().disturbed));
  CHECK(samples.back().time_ns == int64_t{1} << 40);
}

TEST_CASE("a write that fails leaves nothing, and gives no ids") {
  const Sandbox box;
  Database database(box.database(), Mode::kCreate);
  CHECK_THROWS_AS(begin_run(database, made_up_run(), {{"/absent", box.path("absent")}}), InputError);
  const RunId run = begin_run(database, made_up_run(), {}).id;
  std::vector twins = {made_up_case(0, "a", 1000), made_up_case(0, "b", 1000)};
  CHECK_THROWS_AS(write_cases(database, run, twins), MachineError);
  CHECK(twins[0].record.id == 0);
  CHECK(box.rows("SELECT count(*), (SELECT count(*) FROM samples) FROM runs") == Rows{{"1", "0"}});
}

TEST_CASE("best has one ok case for each run, device model and size") {
  const Sandbox box;
  std::vector cases = {
      made_up_case(0, "slow", 3000),        made_up_case(1, "second card", 2000),
      made_up_case(2, "other model", 9000), failed(made_up_case(3, "wrong", 1), Status::kWrong, ""),
      made_up_case(4, "equal", 5000),       made_up_case(5, "equal too", 5000)};
  cases[1].record.device = made_up_gpu("Model A", "cuda:1");
  cases[2].record.device = made_up_gpu("Model B", "cuda:2");
  for (const int i : {4, 5}) {
    cases[i].record.size_index = 1;
    cases[i].record.sizes = R"({"n":2})";
  }
  store_run(box.database(), made_up_run(), cases);
  store_run(box.database(), made_up_run(), {made_up_case(0, "later", 7000)});
  CHECK(box.column("SELECT variant FROM best ORDER BY case_id") ==
        std::vector<std::string>{"second card", "other model", "equal", "later"});
}

TEST_CASE("a run is found by number, tag, uuid or last") {
  const Sandbox box;
  for (const char* tag : {"main", "main", "1", "20270102"}) store_run(box.database(), made_up_run(tag), {});
  RunRecord rerun = made_up_run();
  rerun.rerun_of = 2;
  rerun.seed = UINT64_MAX;
  store_run(box.database(), rerun, {});

  Database database(box.database(), Mode::kRead);
  CHECK(find_run(database, "main").id == 2);
  CHECK(find_run(database, "1").id == 1);
  CHECK(find_run(database, "20270102").id == 4);
  CHECK(find_run(database, find_run(database, "3").uuid).id == 3);
  CHECK(find_run(database, "last").rerun_of == 2);
  CHECK(find_run(database, "last").seed == UINT64_MAX);
  CHECK_CONTAINS(refusal([&] { find_run(database, "mian"); }), "did you mean 'main'?");
  CHECK_CONTAINS(refusal([&] { find_run(database, "9"); }), "the last is run 5");
}

TEST_CASE("only an interrupted run can be continued, and by one process") {
  const Sandbox box;
  store_run(box.database(), made_up_run(), {});
  store_run(box.database(), made_up_run(), {}, RunStatus::kInterrupted);
  Database second(box.database(), Mode::kWrite);
  CHECK_CONTAINS(refusal([&] { continue_run(second, 1); }), "run 1 is complete");
  {
    Database first(box.database(), Mode::kWrite);
    continue_run(first, 2);
    CHECK_CONTAINS(refusal([&] { continue_run(second, 2); }), "run 2 is still running");
    CHECK_CONTAINS(refusal([&] { continue_run(first, 2); }), "run 2 is still running");
    CHECK(find_run(second, "2").status == RunStatus::kRunning);
  }
  CHECK(find_run(second, "2").status == RunStatus::kInterrupted);
  continue_run(second, 2);
}

}  // namespace
}  // namespace runner::test

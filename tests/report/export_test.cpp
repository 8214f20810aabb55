#include <nlohmann/json.hpp>

#include "store/made_up.h"
#include "support/support.h"

namespace runner::test {
namespace {

using Json = nlohmann::json;

constexpr const char* kAwkward = "=\"a\",</script>$(x)";

// Run 2: a case, its duplicate, and a failure whose message is not UTF-8.
struct Exported : Sandbox {
  Exported() {
    store_run(database(), made_up_run(), {made_up_case(0, "another run's", 1000)});
    RunRecord run = made_up_run();
    run.experiment_file = "/home/me/project/experiments/e.yaml";
    store_run(database(), run,
              {made_up_case(0, kAwkward, 10'000), made_up_case(1, kAwkward, 10'000),
               failed(made_up_case(2, "bad", 1), Status::kCompileError, "line one\nbyte \xff")},
              RunStatus::kComplete,
              {{run.experiment_file, write("in/e", "experiment")},
               {"/home/me/project/src/k.cu", write("in/k", "source")},
               {"kernels/saxpy/kernel.yaml", write("in/b", "built in")}});
  }

  Outcome to(const std::string& format, const std::string& output) const {
    return runner({"export", "2", "--format", format, "-o", output});
  }
  std::string as(const std::string& format) const {
    REQUIRE(to(format, "exported").status == kDone);
    return read_file(path("exported"));
  }
};

TEST_CASE_FIXTURE(Exported, "CSV has a row for each case, and names stay text") {
  const std::string csv = as("csv");
  CHECK(csv.starts_with("run_id,case_id,experiment,kernel,variant,device,sizes,"));
  CHECK_CONTAINS(csv, R"csv(2,2,sweep,saxpy,"'=""a"",</script>$(x)",cuda:0,"{""n"":1000000}",)csv");
  CHECK_CONTAINS(csv, "compile_error,\"line one\nbyte \xff\",0,cupti,cold,,,,");
  CHECK(!csv.contains("another run's"));
  CHECK(runner({"export", "2"}).out == csv);
}

TEST_CASE_FIXTURE(Exported, "JSON has the run, its cases and every sample") {
  Json json = Json::parse(as("json"));
  CHECK(json["run"]["status"] == "complete");
  CHECK(json["files"].size() == 3);
  REQUIRE(json["results"].size() == 3);
  Json& first = json["results"][0];
  CHECK(first["variant"] == kAwkward);
  CHECK(first["sizes"]["n"] == 1000000);
  CHECK(first["median_us"] == 10);
  CHECK(first["times"].size() == 11);
  CHECK(first["times"][1] ==
        R"({"seq":1,"round":1,"warmup":0,"time_ns":10010,"final":0,"disturbed":0})"_json);
  CHECK(json["results"][2].at("median_us").is_null());
}

TEST_CASE_FIXTURE(Exported, "Google Benchmark JSON has one row with a name of its own for each case") {
  Json json = Json::parse(as("gbench"));
  CHECK(json["context"]["caches"][0]["size"] == 50 << 20);
  Json& rows = json["benchmarks"];
  REQUIRE(rows.size() == 3);
  const std::string name = text("saxpy/{}/n:1000000/block:256", kAwkward);
  CHECK(rows[0]["name"] == name);
  CHECK(rows[1]["name"] == name + "/copy:2");
  CHECK(rows[0]["real_time"] == 10'000);
  CHECK(rows[0]["time_unit"] == "ns");
  CHECK(rows[0]["bytes_per_second"] == 1.2e12);
  CHECK(rows[2]["error_occurred"] == true);
  CHECK(!rows[2].contains("real_time"));
}

TEST_CASE_FIXTURE(Exported, "T4 has milliseconds without warm-ups, and its own words for failures") {
  Json results = Json::parse(as("t4"))["results"];
  REQUIRE(results.size() == 3);
  CHECK(results[0]["configuration"] == Json{{"variant", kAwkward}, {"n", 1000000}, {"block", "256"}});
  CHECK(results[0]["invalidity"] == "correct");
  CHECK(results[0]["correctness"] == 1);
  CHECK(results[0]["measurements"][0] == Json{{"name", "time"}, {"value", 0.01}, {"unit", "ms"}});
  CHECK(results[0]["times"]["runtimes"].size() == 10);
  CHECK(results[2]["invalidity"] == "compile");
  CHECK(results[2]["times"]["runtimes"] == Json::array());
}

TEST_CASE_FIXTURE(Exported, "a run without cases exports in every format") {
  store_run(database(), made_up_run(), {});
  for (const char* format : {"json", "gbench", "t4"})
    CHECK(Json::accept(runner({"export", "3", "--format", format}).out));
}

TEST_CASE_FIXTURE(Exported, "files keep their places relative to the experiment, and overwrite nothing") {
  const Outcome outcome = to("files", "out");
  CHECK_CONTAINS(outcome.err, "the experiment is out/experiments/e.yaml");
  CHECK_CONTAINS(outcome.err, "the built-in kernel has changed");
  CHECK(read_file(path("out/experiments/../src/k.cu")) == "source");
  CHECK(read_file(path("out/builtin/kernels/saxpy/kernel.yaml")) == "built in");
  CHECK(to("files", "out").status == kDone);
  write("out/src/k.cu", "edited");
  CHECK(to("files", "out").status == kBadInput);
  CHECK(read_file(path("out/src/k.cu")) == "edited");
}

TEST_CASE_FIXTURE(Exported, "export never replaces a database") {
  store_run(path("other.db"), made_up_run(), {});
  for (const fs::path& target : {database(), path("other.db")}) {
    const std::string before = read_file(target);
    for (const char* format : {"csv", "db", "files"}) CHECK(to(format, target).status == kBadInput);
    CHECK((read_file(target) == before));
  }
  CHECK_CONTAINS(runner({"export", "2", "--format", "db"}).err, "needs -o");
}

}  // namespace
}  // namespace runner::test

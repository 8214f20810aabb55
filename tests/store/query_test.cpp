#include "base/process.h"
#include "store/made_up.h"
#include "support/support.h"

namespace runner::test {
namespace {

TEST_CASE("query prints a table, CSV or JSON") {
  const Sandbox box;
  store_run(box.database(), made_up_run(), {});
  const std::string sql = R"(SELECT -1 AS a, 0.1 AS b, NULL AS c, '=1,"x"' AS d, x'00ff' AS d, '' AS e)";
  CHECK(box.runner({"query", sql}).out == " a    b  c     d       d     e\n-1  0.1  NULL  =1,\"x\"  00ff\n");
  CHECK(box.runner({"query", sql, "--format", "csv"}).out ==
        "a,b,c,d,d,e\n-1,0.1,,\"'=1,\"\"x\"\"\",00ff,\"\"\n");
  CHECK(box.runner({"query", sql, "--format", "json"}).out ==
        "[\n"
        R"({"a":-1,"b":0.1,"c":null,"d":"=1,\"x\"","d:1":"00ff","e":""})"
        "\n]\n");
  CHECK(box.runner({"query", "SELECT * FROM results; -- none", "--format", "json"}).out == "[]\n");
  CHECK_CONTAINS(box.runner({"query", "PRAGMA table_info(results)"}).out, "median_us");
  CHECK_CONTAINS(box.runner({"query", "SELECT name FROM pragma_table_info('runs')"}).out, "rerun_of");
}

TEST_CASE("query changes nothing and writes no file") {
  const Sandbox box;
  store_run(box.database(), made_up_run(), {made_up_case(0, "a", 1000)});
  const std::string before = read_file(box.database());
  for (const char* sql : {"DELETE FROM sample_records",
                          "DELETE FROM runs",
                          "DROP VIEW best",
                          "UPDATE cases SET variant = 'x' RETURNING variant",
                          "WITH x AS (SELECT 1) DELETE FROM sample_records",
                          "CREATE TEMP TABLE t (x)",
                          "VACUUM",
                          "VACUUM INTO 'made.db'",
                          "ATTACH 'made.db' AS made",
                          "PRAGMA journal_mode = WAL",
                          "PRAGMA user_version = 7",
                          "PRAGMA query_only = 0",
                          "ANALYZE",
                          "REINDEX",
                          "COMMIT",
                          "SELECT 1; DELETE FROM sample_records",
                          "SELECT writefile('made.db', 'x')",
                          "SELECT load_extension('./made.db')",
                          "",
                          "-- nothing"}) {
    CAPTURE(std::string(sql));
    const Outcome outcome = box.runner({"query", sql});
    CHECK(outcome.status == kBadInput);
    CHECK(outcome.out.empty());
  }
  CHECK((read_file(box.database()) == before));
  CHECK(!fs::exists(box.path("made.db")));
  CHECK(std::distance(fs::directory_iterator(box.path("results")), {}) == 1);
}

TEST_CASE("a mistake in a query is pointed at") {
  const Sandbox box;
  store_run(box.database(), made_up_run(), {});
  CHECK_CONTAINS(box.runner({"query", "SELECT run_id,\n  median FROM results"}).err,
                 "SQL:2:3: error: no such column: median\n    median FROM results\n    ^\n");
}

void store_examples(const Sandbox& box) {
  std::vector cases = {made_up_case(0, "aos", 40'000, 64), made_up_case(1, "aos", 30'000, 128),
                       made_up_case(2, "soa", 10'000),
                       failed(made_up_case(3, "soa", 1), Status::kWrong, "off")};
  cases[0].record.baseline = cases[1].record.baseline = cases[0].record.disturbed = true;
  cases[2].record.params = R"({"ITEMS":4})";
  RunRecord run = made_up_run();
  run.kernel = "triangles";
  run.rerun_of = store_run(box.database(), run, cases);
  cases[2].record.output_hash = "changed";
  cases[2].record.summary->median = 7'500;
  store_run(box.database(), run, cases);
}

TEST_CASE("every example query gives its answer, in the sqlite3 shell too") {
  const std::map<std::string, std::string> answers = {{"aos_against_soa", ",400,1600,4\n"},
                                                      {"best_block", ",aos,128,{},30\n"},
                                                      {"changed_outputs", ",changed\n"},
                                                      {"drift", ",10,3,1.11\n"},
                                                      {"failures", "2,triangles,soa,wrong,1,8,off\n"},
                                                      {"near_best", ",256,7.5,1,,,\n"},
                                                      {"noisy_cases", "2,5,triangles,aos,"},
                                                      {"over_time", ",soa,7.5,0.75\n"},
                                                      {"parameter_effect", ",soa,ITEMS,4,7.5,1\n"},
                                                      {"scaling", "Model A,aos,1000000,"},
                                                      {"share_of_peak", ",soa,1600,80\n"},
                                                      {"speed_up", ",soa,4\n"},
                                                      {"warm_up", ",90,7.5,12\n"}};
  const Sandbox box;
  store_examples(box);
  const bool has_shell = find_program("sqlite3").has_value();
  if (!has_shell) skip("no sqlite3 shell, so only runner query is tried");
  size_t tried = 0;
  for (const auto& entry : fs::directory_iterator(source_folder() / "results")) {
    if (entry.path().extension() != ".sql") continue;
    ++tried;
    const std::string sql = read_file(entry.path());
    const Outcome outcome = box.runner({"query", sql, "--format", "csv"});
    CHECK_CONTAINS(outcome.out + outcome.err, answers.at(entry.path().stem()));
    if (!has_shell) continue;
    const Finished shell = run_program({"sqlite3", "-header", box.database(), "\n" + sql});
    CHECK(shell.status == 0);
    CHECK(split(shell.output, '\n').size() == split(outcome.out, '\n').size());
  }
  CHECK(tried == answers.size());
}

}  // namespace
}  // namespace runner::test

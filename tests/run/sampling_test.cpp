// How samples are ordered and counted. No test here depends on how fast anything is.
#include <algorithm>

#include "support/lab.h"

namespace runner::test {

TEST_CASE("one repetition has a median and no interval; none is an input error") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  CHECK(lab.run("repetitions: 1\n").status == 0);
  CHECK(lab.of("same", "median_us > 0 AND ci_low_us IS NULL AND ci_high_us IS NULL") == "1");
  const Outcome none = lab.run("repetitions: 0\n");
  CHECK(none.status == 2);
  CHECK_CONTAINS(none.err, "lab.yaml:1:14: error: 'repetitions' is 0");
}

TEST_CASE("a size's cases take turns in shuffled rounds, so that drift falls on all alike") {
  Lab lab;
  lab.variant("logs", text("if (calls > 0) fprintf(stderr, \"<%ld>\\n\", p); {}", Lab::kRight));
  const Outcome outcome = lab.run("params: {p: {from: 1, to: 8}}\nrepetitions: 10\nwarmup: 0\n");
  std::vector<Words> rounds(1);
  for (const std::string& line : split(outcome.err, '\n')) {
    if (!line.starts_with('<') || (rounds.size() == 10 && rounds.back().size() == 8)) continue;
    if (rounds.back().size() == 8) rounds.emplace_back();
    rounds.back().push_back(line);
  }
  REQUIRE(rounds.size() == 10);
  for (const Words& round : rounds)
    CHECK(std::ranges::is_permutation(round, Words{"<1>", "<2>", "<3>", "<4>", "<5>", "<6>", "<7>", "<8>"}));
  CHECK(std::ranges::count(rounds, rounds[0]) < 3);
}

TEST_CASE("the winner of many near-equal cases is measured again, and that figure is reported") {
  Lab lab;
  lab.variant("equal", Lab::kRight);
  const Outcome outcome = lab.run("params: {p: {from: 1, to: 200}}\nrepetitions: 5\n");
  CHECK(outcome.status == 0);
  CHECK(lab.rows("SELECT DISTINCT count(*) FROM samples WHERE NOT warmup AND final = 0 GROUP BY case_id") ==
        Rows{{"5"}});
  CHECK(lab.value("SELECT median_us = (SELECT min(median_us) FROM results) FROM best") == "1");
  CHECK(lab.value("SELECT time_ns / 1e3 FROM samples JOIN best USING (case_id) WHERE NOT warmup AND final > "
                  "0 AND final = "
                  "(SELECT max(final) FROM samples JOIN best USING (case_id)) ORDER BY 1 LIMIT 1 OFFSET 2") ==
        lab.value("SELECT median_us FROM best"));
  CHECK(lab.value("SELECT count(*) FROM results AS r WHERE samples != "
                  "(SELECT count(*) FROM samples WHERE case_id = r.case_id AND NOT warmup)") == "0");
}

TEST_CASE("a huge space starts at once with a budget, and is refused without one") {
  const Sandbox box;
  std::string defaults;
  std::string sweeps;
  for (int i = 0; i < 12; ++i) {
    defaults += text("p{}: 0, ", i);
    sweeps += text("  p{}: {{from: 1, to: 10}}\n", i);
  }
  box.write("huge.yaml", text(R"(kernel:
  buffers: {{y: {{type: int32, count: 8, role: out}}}}
  variants:
    plain: {{device: cpu, steps: [{{fill: y, value: 1}}]}}
    swept: {{device: cpu, params: {{{}}}, steps: [{{fill: y, value: 1}}]}}
repetitions: 2
where: p0 != p1
params:
{})",
                              defaults, sweeps));
  const Outcome all = box.runner({"huge.yaml"});
  CHECK(all.status == 2);
  CHECK_CONTAINS(all.err, "1000000000000 combinations");

  const auto tried = [&](const std::string& search, int seed) {
    CHECK(box.runner({"huge.yaml", "--set", "search=" + search, "--set", text("seed={}", seed)}).status == 0);
    return box.column("SELECT params FROM results WHERE run_id = (SELECT max(run_id) FROM runs) ORDER BY 1");
  };
  const Words first = tried("{strategy: random, budget: 30}", 1);
  CHECK(first.size() == 30);
  CHECK(std::ranges::contains(first, "{}"));
  CHECK(tried("{strategy: random, budget: 30}", 1) == first);
  CHECK(tried("{strategy: random, budget: 30}", 2) != first);
  CHECK(tried("{strategy: guided, budget: 30}", 1).size() == 30);
  CHECK(tried("{strategy: guided, time: 300ms}", 1).size() >= 2);
  CHECK(box.value("SELECT count(*) FROM results WHERE params ->> 'p0' = params ->> 'p1'") == "0");
}

TEST_CASE("a condition that nothing meets is an error at that condition") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  for (const char* search : {"all", "{strategy: random, budget: 5}"}) {
    const Outcome outcome = lab.run(text("where: p > 9\nparams: {{p: [1, 2]}}\nsearch: {}\n", search));
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.err, "lab.yaml:1:8: error: no case meets the conditions");
  }
}

}  // namespace runner::test

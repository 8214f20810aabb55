#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>

#include "base/process.h"
#include "store/made_up.h"
#include "support/support.h"

namespace runner::test {
namespace {

using PageJson = nlohmann::json;
using PageSteps = std::vector<std::vector<std::string>>;

constexpr std::string_view kMarkup = R"(</script><!--<script><b id="made">'&amp;{{data}}${x}</b>)";

PageJson json_element(const std::string& page, const std::string& id) {
  const std::string opening = text(R"(<script type="application/json" id="{}">)", id);
  const size_t found = page.find(opening);
  REQUIRE_MESSAGE(found != std::string::npos, page.substr(0, 2000));
  const size_t start = found + opening.size();
  return PageJson::parse(page.substr(start, page.find("</script>", start) - start));
}

std::string report_page(const Sandbox& box, std::vector<std::string> runs = {}) {
  runs.insert(runs.begin(), {"report", "-o", "page.html"});
  const Outcome outcome = box.runner(runs);
  REQUIRE_MESSAGE(outcome.status == kDone, outcome.err);
  return read_file(box.path("page.html"));
}

std::optional<fs::path> browser_or_skip() {
  auto browser = find_program("chromium");
  if (!browser) browser = find_program("google-chrome");
  if (!browser) skip("neither chromium nor google-chrome is on PATH");
  return browser;
}

// Opens the report, takes the steps (see html/visitor.js) and gives what each of them found.
PageJson visit_page(const fs::path& browser, const Sandbox& box, const PageSteps& steps) {
  std::string page = report_page(box);
  page.insert(page.rfind("</body>"),
              text(R"(<script type="application/json" id="steps">{}</script><script>{}</script>)",
                   PageJson(steps).dump(), read_file(source_folder() / "tests/report/html/visitor.js")));
  std::vector<std::string> command = split(
      "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
      "--disable-component-update --disable-sync --dump-dom",
      ' ');
  command.insert(command.begin(), {"timeout", "300", browser});
  if (::geteuid() == 0) command.emplace_back("--no-sandbox");
  command.push_back("--user-data-dir=" + box.path("browser").string());
  command.push_back("file://" + box.write("visited.html", page).string());
  const PageJson findings = json_element(run_program(command).output, "findings");
  REQUIRE_MESSAGE(findings["errors"].empty(), findings["errors"].dump());
  return findings["found"];
}

// Two sizes; at each a baseline, and `tuned` with two blocks and two values of ITEMS, the last of them wrong.
std::vector<CaseWrite> small_sweep(int64_t tuned_ns) {
  std::vector<CaseWrite> cases;
  for (const int size : {1, 2}) {
    cases.push_back(made_up_case(0, "baseline", int64_t{40'000} * size));
    for (int i = 0; i < 4; ++i) {
      CaseWrite made = made_up_case(1 + i, "tuned", (tuned_ns + int64_t{2000} * i) * size, 64 << i % 2);
      made.record.params = text(R"({{"ITEMS":{}}})", 1 + i / 2);
      made.record.declared = text(R"({{"params":{},"block":"{}"}})", made.record.params, *made.record.block);
      cases.push_back(i == 3 ? failed(made, Status::kWrong, "c[7] is 0, not 3") : made);
    }
    for (CaseWrite& made : std::span(cases).last(5)) {
      made.record.size_index = size;
      made.record.sizes = text(R"({{"n":{}}})", size * 1000);
    }
  }
  return cases;
}

TEST_CASE("the report's figures are those of the database and of compare") {
  const Sandbox box;
  store_run(box.database(), made_up_run("main"), small_sweep(10'000));
  store_run(box.database(), made_up_run(), small_sweep(12'000));
  const PageJson runs = json_element(report_page(box), "data");
  REQUIRE(runs.size() == 2);
  const PageJson& best = runs[1]["cases"][1];
  const auto stored = [&](const char* column) {
    return doctest::Approx(std::stod(box.value(text("SELECT {} FROM results WHERE case_id = 12", column))));
  };
  CHECK(best["id"] == 12);
  CHECK(best["time"][0].get<double>() == stored("median_us"));
  CHECK(best["time"][2].get<double>() == stored("ci_high_us"));
  CHECK(best["bandwidth"][0].get<double>() == stored("gb_per_s"));
  CHECK(best["bandwidth"][1].get<double>() == stored("bytes / ci_high_us / 1e3"));
  CHECK(best["share"].get<double>() == stored("gb_per_s / peak_gb_per_s"));
  CHECK(best["speedup"].get<double>() == doctest::Approx(40.0 / 12));
  CHECK(best["marks"] == PageJson::array({"best"}));
  CHECK(best["history"] == runs[0]["cases"][1]["history"]);
  CHECK(best["history"] != runs[0]["cases"][2]["history"]);
  CHECK_FALSE(runs[1]["cases"][4].contains("time"));
  CHECK(runs[1]["comparisons"][0] ==
        PageJson::parse(box.runner({"compare", "1", "2", "--format", "json"}).out));

  const PageJson reversed = json_element(report_page(box, {"last", "main", "2"}), "data");
  REQUIRE(reversed.size() == 2);
  CHECK(reversed[1]["comparisons"][0]["before"]["run_id"] == 2);
}

TEST_CASE("the report gives a case that moved host memory no share of the device's peak") {
  const Sandbox box;
  CaseWrite made = made_up_case(0, "a", 10'000);
  made.record.over_bus = true;
  store_run(box.database(), made_up_run(), {made});
  const PageJson shown = json_element(report_page(box), "data")[0]["cases"][0];
  CHECK(shown["bandwidth"][0] == 1200);
  CHECK_FALSE(shown.contains("share"));
}

TEST_CASE("the report thins a long case's samples evenly, and keeps its warm-up") {
  const Sandbox box;
  store_run(box.database(), made_up_run(), {made_up_case(0, "a", 10'000, 256, 10'000)});
  const PageJson samples = json_element(report_page(box), "data")[0]["cases"][0]["samples"];
  CHECK(samples["taken"] == 10'001);
  const auto kept = PageJson::parse(samples["kept"].get<std::string>()).get<std::vector<int>>();
  REQUIRE(kept.size() == 3 * 2001);
  CHECK(std::vector(kept.begin(), kept.begin() + 9) == std::vector{0, 90'000, 2, 1, 10'010, 0, 6, 9990, 0});
}

TEST_CASE("report refuses what it cannot do, and loses nothing") {
  const Sandbox box;
  CHECK(box.runner({"report"}).status == kBadInput);
  store_run(box.database(), made_up_run(), small_sweep(10'000));
  box.write("report.html", "old");
  CHECK(box.runner({"report", "1", "7"}).status == kBadInput);
  CHECK(read_file(box.path("report.html")) == "old");
  CHECK_CONTAINS(box.runner({"report", "-o", "results/results.db"}).err, "is a database");
  CHECK_CONTAINS(box.runner({"report", "-o", "results"}).err, "is a folder");
  CHECK(box.value("SELECT count(*) FROM results") == "10");
}

TEST_CASE("the report shows every view in a browser, and answers its controls") {
  const auto browser = browser_or_skip();
  if (!browser) return;
  const Sandbox box;
  store_run(box.database(), made_up_run("empty"), {}, RunStatus::kInterrupted);
  store_run(box.database(), made_up_run("main"), small_sweep(10'000));
  store_run(box.database(), made_up_run(), small_sweep(12'000));
  const PageJson found = visit_page(*browser, box,
                                    {{"count", "section", ""},
                                     {"count", "#scaling circle", ""},
                                     {"texts", "#scaling svg", ""},
                                     {"texts", "#heat svg", ""},
                                     {"count", "#roofline circle", ""},
                                     {"texts", "#comparison p", ""},
                                     {"count", "#detail figure", ""},
                                     {"click", "#cases th button", "median"},
                                     {"texts", "#cases tbody tr:first-child td", ""},
                                     {"enter", "#cases input", "n=2000 WRONG"},
                                     {"texts", "#cases td pre", ""},
                                     {"click", "#cases tbody tr", ""},
                                     {"texts", "#detail h2", ""},
                                     {"tryAll", "section select", ""},
                                     {"tryAll", "nav select", ""}});
  CHECK(found[0] == 8);
  CHECK(found[1] == 4);
  CHECK_CONTAINS(found[2].dump(), "peak 2,000 GB/s");
  for (const char* cell : {"block.x", "ITEMS", "500.0", "428.6", "375.0", "wrong"})
    CHECK_CONTAINS(found[3].dump(), cell);
  CHECK(found[4] == 4);
  CHECK(found[5][0] == "Regression: 6 slower, 2 same, 2 not comparable.");
  CHECK(found[6] == 3);
  CHECK(found[8][0] == "12");
  CHECK(found[10] == PageJson::array({"c[7] is 0, not 3"}));
  CHECK(found[12][0] == "Case 20: tuned ITEMS=2 block=128 n=2000");
}

TEST_CASE("users' text stays text in the report") {
  const auto browser = browser_or_skip();
  if (!browser) return;
  const Sandbox box;
  const std::string markup(kMarkup);
  RunRecord run = made_up_run(markup);
  run.experiment = run.description = run.kernel = run.host = markup;
  run.experiment_file = box.write("a.yaml", markup + "\n\xff");
  std::vector<CaseWrite> cases = small_sweep(10'000);
  for (CaseWrite& made : cases) {
    made.record.variant += markup;
    made.record.params = PageJson{{"__proto__", markup}, {markup, made.record.ordinal}}.dump();
    made.record.message = made.record.device.name = markup;
  }
  for (int i = 0; i < 2; ++i)
    store_run(box.database(), run, cases, RunStatus::kComplete, {{run.experiment_file, run.experiment_file}});
  const PageJson found = visit_page(*browser, box,
                                    {{"count", "#made", ""},
                                     {"texts", "h1", ""},
                                     {"texts", "#machine pre", ""},
                                     {"texts", "#cases td pre", ""},
                                     {"texts", "#scaling text", ""}});
  CHECK(found[0] == 0);
  CHECK(found[1][0] == markup);
  CHECK(found[2][0] == markup + "\n\uFFFD");
  CHECK(found[3][0] == markup);
  CHECK(std::ranges::contains(found[4], PageJson("tuned" + markup)));
}

TEST_CASE("a report of 10,000 cases draws them all and lays out one page of rows") {
  const auto browser = browser_or_skip();
  if (!browser) return;
  const Sandbox box;
  std::vector<CaseWrite> cases;
  for (int i = 0; i < 10'000; ++i) {
    cases.push_back(made_up_case(i, "tuned", 20'000 - i, 1 + i % 100, 1));
    cases.back().record.params = text(R"({{"ITEMS":{}}})", i / 100);
  }
  store_run(box.database(), made_up_run(), cases);
  const PageJson found = visit_page(*browser, box,
                                    {{"count", "#heat rect", ""},
                                     {"count", "#cases tbody tr", ""},
                                     {"click", "#cases th button", "median"},
                                     {"click", "#cases button", "Next"},
                                     {"texts", "#cases output, #cases tbody tr:first-child td", ""}});
  CHECK(found[0] == 10'001);  // with the best cell's outline
  CHECK(found[1] == 25);
  CHECK(found[4][0] == "26 to 50 of 10,000 rows");
  CHECK(found[4][1] == "9975");
}

}  // namespace
}  // namespace runner::test

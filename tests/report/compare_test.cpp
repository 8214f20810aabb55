#include <nlohmann/json.hpp>

#include "store/made_up.h"
#include "support/support.h"

namespace runner::test {
namespace {

using Cases = std::vector<CaseWrite>;

Outcome compare(const Cases& before, const Cases& after, std::vector<std::string> options = {}) {
  const Sandbox box;
  store_run(box.database(), made_up_run("main"), before);
  store_run(box.database(), made_up_run(), after);
  options.insert(options.begin(), {"compare", "main", "last"});
  return box.runner(options);
}

Cases one(int64_t ns, const std::string& variant = "a") { return {made_up_case(0, variant, ns)}; }

TEST_CASE("compare exits with 1 on a slowdown past the threshold") {
  const Outcome slower = compare(one(10'000), one(10'500));
  CHECK(slower.status == kFailed);
  CHECK_CONTAINS(slower.out, "n=1000000  a block=256  10.00 us  10.50 us  1.050  1.026 - 1.075  slower\n");
  CHECK(compare(one(10'500), one(10'000)).status == kDone);
  CHECK(compare(one(10'000), one(10'100)).status == kDone);
  for (const char* ten_percent : {"10%", "0.1"}) {
    CHECK_CONTAINS(compare(one(10'000), one(10'500), {"--threshold", ten_percent}).out,
                   "1 same (least effect 10%");
  }
  CHECK_CONTAINS(compare(one(10'000), one(10'500), {"--spread", "3%"}).out, "1 inconclusive");
  for (const char* bad : {"5", "-1%", "nan", "%", "5 %"}) {
    CHECK_CONTAINS(compare(one(10'000), one(10'500), {text("--threshold={}", bad)}).err, "write 5% or 0.05");
  }
}

TEST_CASE("compare allows for the gaps between many steps, as far as they weigh in a sample") {
  const auto three_percent_more = [](int64_t ns, int64_t steps) {
    Cases before = one(ns);
    Cases after = one(ns / 100 * 103);
    before[0].record.steps = after[0].record.steps = steps;
    return compare(before, after).out;
  };
  CHECK_CONTAINS(three_percent_more(830'000, 1), "1 slower");
  CHECK_CONTAINS(three_percent_more(830'000, 120), "1 inconclusive");
  CHECK_CONTAINS(three_percent_more(83'000'000, 120), "1 slower");
}

TEST_CASE("cases match on what was declared, whatever their order and launch shape") {
  Cases before = {made_up_case(0, "a", 10'000), made_up_case(1, "a", 20'000),
                  made_up_case(2, "a", 30'000, 64), made_up_case(3, "gone", 1000)};
  Cases after = {made_up_case(0, "a", 30'000, 64), made_up_case(1, "a", 10'000), made_up_case(2, "a", 20'000),
                 made_up_case(3, "new", 1000)};
  before[2].record.declared = R"({"X":1,"Y":2})";
  after[0].record.declared = R"({"Y":2,"X":1})";
  after[0].record.block = "512";
  const Outcome outcome = compare(before, after);
  CHECK(outcome.status == kDone);
  for (const char* part : {"3 same, 2 in one run only", "only in run 1", "only in run 2"})
    CHECK_CONTAINS(outcome.out, part);
}

TEST_CASE("with nothing in common, compare exits with 2") {
  const Outcome outcome = compare(one(1000, "a"), one(1000, "b"));
  CHECK(outcome.status == kBadInput);
  CHECK_CONTAINS(outcome.err, "have no case in common");
}

TEST_CASE("a case that now fails is a regression; one that always failed is not") {
  const CaseWrite wrong = failed(made_up_case(1, "b", 1000), Status::kWrong, "off");
  const Cases broken = {made_up_case(0, "a", 1000), wrong};
  const Outcome outcome = compare({broken[0], made_up_case(1, "b", 1000)}, broken);
  CHECK(outcome.status == kFailed);
  CHECK_CONTAINS(outcome.out, "was ok, now wrong");
  CHECK(compare(broken, broken).status == kDone);
}

TEST_CASE("times across devices, timers, caches or inputs are not judged") {
  const auto check = [](const std::function<void(CaseRecord&)>& change, const std::string& reason) {
    Cases after = one(20'000);
    change(after[0].record);
    const Outcome outcome = compare(one(10'000), after);
    CHECK(outcome.status == kBadInput);
    CHECK_CONTAINS(outcome.out, "2.000  not comparable  " + reason);
  };
  check([](CaseRecord& record) { record.device.name = "Model B"; }, "different devices");
  check([](CaseRecord& record) { record.timer = "events"; }, "different timers (cupti, events)");
  check([](CaseRecord& record) { record.cache = "warm"; }, "different cache states");
  check([](CaseRecord& record) { record.inputs_hash = "other"; }, "different inputs");
}

TEST_CASE("in runs on two models, each case meets its own model") {
  Cases before = {made_up_case(0, "a", 10'000), made_up_case(1, "a", 50'000)};
  before[1].record.device = made_up_gpu("Model B");
  Cases after = before;
  std::swap(after[0].record.ordinal, after[1].record.ordinal);
  CHECK_CONTAINS(compare(before, after).out, "2 same");
}

TEST_CASE("a long comparison puts its regression first") {
  Cases before;
  for (int i = 0; i < 200; ++i) before.push_back(made_up_case(i, "a", 10'000, i + 1));
  Cases after = before;
  after[150] = made_up_case(150, "a", 11'000, 151);
  const std::string out = compare(before, after).out;
  CHECK_CONTAINS(split(out, '\n').at(2), "block=151");
  CHECK_CONTAINS(out, "and 150 more; see runner compare 1 2 --all");
}

TEST_CASE("compare writes Markdown and JSON in which names stay text") {
  const std::string name = "a|<b>\"";
  CHECK_CONTAINS(compare(one(1000, name), one(2000, name), {"--format", "markdown"}).out,
                 R"(| a\|\<b\>" block=256 |)");
  const auto json =
      nlohmann::json::parse(compare(one(1000, name), one(2000, name), {"--format", "json"}).out);
  CHECK(json["regression"] == true);
  CHECK(json["cases"][0]["variant"] == name);
  CHECK(json["cases"][0]["verdict"] == "slower");
  CHECK(json["cases"][0]["ratio"] == 2);
}

}  // namespace
}  // namespace runner::test

#include "report/terminal.h"

#include <sstream>

#include "store/made_up.h"
#include "support/support.h"

namespace runner::test {
namespace {

std::string shown(const std::vector<CaseWrite>& cases, std::vector<std::string> options = {}) {
  const Sandbox box;
  store_run(box.database(), made_up_run(), cases);
  options.insert(options.begin(), {"show", "last"});
  const Outcome outcome = box.runner(options);
  REQUIRE(outcome.status == kDone);
  return outcome.out.substr(outcome.out.find("\n\n") + 2);
}

TEST_CASE("a size's table has the figures, the best and its ties") {
  std::vector cases = {made_up_case(0, "baseline", 30'000, 64), made_up_case(1, "baseline", 20'000),
                       made_up_case(2, "tuned", 10'002), made_up_case(3, "tuned", 10'000)};
  cases[2].record.params = R"({"ITEMS":2,"UNROLL":1})";
  cases[3].record.params = R"({"ITEMS":4,"UNROLL":1})";
  CHECK(shown(cases) == R"(saxpy n=1000000 on Model A (cupti timer, cold cache)
case  variant   params   block   grid  median us   95% interval   GB/s  of peak  GFLOP/s  speed-up  verified
   1  baseline              64  15626      30.00  29.97 - 30.03  400.0      20%    66.67    0.667x  yes
   2  baseline             256   3907      20.00  19.98 - 20.02  600.0      30%    100.0     1.00x  yes
   3  tuned     ITEMS=2    256   3907      10.00  9.992 - 10.01   1200      60%    200.0     2.00x  yes       tie
   4  tuned     ITEMS=4    256   3907      10.00  9.990 - 10.01   1200      60%    200.0     2.00x  yes       best
tie: cannot be told apart from the best

)");
}

TEST_CASE("doubtful figures are marked and explained") {
  std::vector cases = {made_up_case(0, "alone", 10'000), made_up_case(1, "reference", 20'000)};
  for (CaseWrite& made : cases) made.record.verified = false;
  CaseRecord& first = cases[0].record;
  first.reference.reset();
  first.settled = false;
  first.disturbed = first.cache_resident = true;
  first.items = 1e6;
  const std::string table = shown(cases);
  for (const char* part : {"60%*", "100.0 G", "best, unsettled, disturbed", "* the device's cache can hold",
                           "alone is not verified: there is no reference", "compared only with itself"}) {
    CHECK_CONTAINS(table, part);
  }
  CHECK(!table.contains("speed-up"));
}

TEST_CASE("device models are ranked apart") {
  std::vector cases = {made_up_case(0, "baseline", 20'000), made_up_case(1, "tuned", 10'000)};
  cases[1].record.device = made_up_gpu("Model B", "cuda:1");
  const std::string tables = shown(cases);
  CHECK_CONTAINS(tables, "on Model A");
  CHECK_CONTAINS(tables, "on Model B");
  CHECK(!tables.contains("best"));
  CHECK(!tables.contains("2.00x"));
}

TEST_CASE("a long sweep shows its fastest and the baseline, unless all are asked for") {
  std::vector cases = {made_up_case(0, "baseline", 900'000)};
  for (int i = 1; i < 200; ++i) cases.push_back(made_up_case(i, "tuned", i < 30 ? 10'000 : 1000 * i, i));
  const std::string brief = shown(cases);
  CHECK(split(brief, '\n').size() < 30);
  CHECK_CONTAINS(brief, "baseline");
  CHECK_CONTAINS(brief, "and 179 more, 9 of them tied with the best; see runner show 1 --all");
  CHECK(split(shown(cases, {"--all"}), '\n').size() > 200);
}

TEST_CASE("like failures are told once, and their text cannot drive the terminal") {
  std::vector cases = {failed(made_up_case(0, "big", 1, 2048), Status::kSkipped, "over 1024 threads")};
  for (int i = 1; i <= 5; ++i) {
    cases.push_back(
        failed(made_up_case(i, "bad", 1, i), Status::kWrong, text("y[{}] is off\n\033[2Jby far", i)));
  }
  CHECK(shown(cases) == R"(saxpy n=1000000 on Model A
wrong: bad block=1 (case 2), bad block=2 (case 3), bad block=3 (case 4), and 2 more
  y[1] is off
   [2Jby far
  (that is the first; the others differ in their numbers)
skipped: big block=2048 (case 1)
  over 1024 threads
for every message: runner show 1 --all

)");
  CHECK_CONTAINS(shown(cases, {"--all"}), "y[5] is off");
}

TEST_CASE("a rerun is told apart in machine, outputs and times") {
  const std::vector before = {made_up_case(0, "a", 10'000).record, made_up_case(1, "b", 10'000).record};
  std::vector after = {before[0], made_up_case(1, "b", 20'000).record};
  after[1].output_hash = "other";
  for (CaseRecord& record : after) record.device.driver = "590.2";
  std::ostringstream out;
  print_rerun(out, made_up_run(), before, made_up_run(), after);
  for (const char* part :
       {"driver: 580.1 -> 590.2", "same     identical", "slower   differs", "1 of 2 outputs bit-identical"}) {
    CHECK_CONTAINS(out.str(), part);
  }
}

TEST_CASE("devices and kernels are listed") {
  std::ostringstream out;
  print_devices(out, std::vector{made_up_gpu(), DeviceRecord{"cpu", "node1", "Some CPU"}});
  print_kernels(out, std::vector<KernelListing>{{"saxpy", "Scales and adds", {"n"}, {"simple", "cpu"}}});
  for (const char* part : {"2619 MHz", "5120 bits", "2000 GB/s", "cpu     Some CPU\n",
                           "saxpy: Scales and adds", "simple, cpu"}) {
    CHECK_CONTAINS(out.str(), part);
  }
}

}  // namespace
}  // namespace runner::test

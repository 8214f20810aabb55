#include "experiment/loaded.h"
#include "support/dice.h"

namespace runner::test {
namespace {

// The cases of a variant with `keys`, whose block shows the names p and q.
std::vector<std::string> choosing(const std::vector<std::string>& keys, const std::string& experiment = "") {
  return cases_in(
      text("{}      block: [p, q]\n      {}\n{}\n", kSmallKernel, join(keys, "\n      "), experiment));
}

std::string refusal_of_choice(const std::vector<std::string>& keys) {
  return refusal([&] { choosing(keys); });
}

TEST_CASE("a choice is what nested loops would find, through derived values and dependent ranges") {
  Dice dice(2);
  for (int trial = 0; trial < 40; ++trial) {
    const int64_t most = dice.roll(1, 9);
    const int64_t a = dice.roll(1, 99);
    const int64_t b = dice.roll(1, 99);
    int64_t least = INT64_MAX;
    std::string expected;
    for (int64_t p = 1; p <= most; ++p) {
      for (int64_t q = p; q <= 2 * p; ++q) {
        for (const int64_t r : {q, int64_t{3}}) {
          const int64_t cost = (a * p + b * q + r) % 23 + a * p % 5;
          if (cost >= least) continue;
          least = cost;
          expected = text("1000 1 4 1 {} {}", p, q);
        }
      }
    }
    CHECK(choosing({text("choose: {{p: {{from: 1, to: {}}}, q: {{from: p, to: twice}}, r: [q, 3]}}", most),
                    "minimize: all % 23 + outer % 5",
                    text("let: {{all: middle + r, middle: outer + {} * q, outer: {} * p, twice: 2 * p}}", b,
                         a)}) == std::vector{expected});
  }
}

TEST_CASE("each case has its own choice, which conditions can read") {
  const std::vector<std::string> keys = {"choose: {p: {from: 1, to: 8}, q: [2, 1]}", "minimize: miss",
                                         "let: {miss: abs(block.x - ITEMS * m)}"};
  CHECK(choosing(keys, "sizes: {m: [1, 2]}\nparams: {ITEMS: [1, 3, 5]}\nwhere: [miss == 0, p > 1]") ==
        std::vector<std::string>{"1000 1 3 1 3 2", "1000 1 5 1 5 2", "1000 2 1 1 2 2", "1000 2 3 1 6 2"});
}

TEST_CASE("a choice that cannot be made is refused with its cause") {
  CHECK_CONTAINS(refusal_of_choice({"choose: {p: 1, q: 1}"}), "'minimize'");
  CHECK_CONTAINS(refusal_of_choice({"minimize: 1"}), "'choose'");
  CHECK_CONTAINS(refusal_of_choice({"choose: {}", "minimize: 1"}), "'choose' takes 1 to 32 names");
  CHECK_CONTAINS(refusal_of_choice({"choose: {p: 1, n: 1}", "minimize: 1"}), "the name 'n' is taken");
  CHECK_CONTAINS(refusal_of_choice({"choose: {p: [1, q], q: 1}", "minimize: 1"}),
                 "'q' is needed before it is chosen");
  CHECK_CONTAINS(refusal_of_choice({"choose: {p: [1, 2], q: [1, q]}", "minimize: 1"}),
                 "'q' is needed before it is chosen");
  CHECK_CONTAINS(refusal_of_choice({"choose: {p: 1, q: 1}", "minimize: pp"}), "unknown name 'pp'");
  CHECK_CONTAINS(refusal_of_choice({"choose: {p: {from: 1, to: 101}, q: {from: 1, to: 101}}", "minimize: 1"}),
                 "'choose' goes through more than 10000 values");
}

}  // namespace
}  // namespace runner::test

#include "experiment/loaded.h"
#include "support/dice.h"

namespace runner::test {
namespace {

using Words = std::vector<std::string>;

Words swept(const std::string& sweep) {
  const Scope nothing;
  const Node file = parse_document("n: " + sweep, "sweep.yaml");
  Words values;
  for (const Node& value :
       expand_sweep(file.items[0], [&](const Expression&) -> const Scope& { return nothing; }))
    values.push_back(value.scalar);
  return values;
}

TEST_CASE("ranges give their ends and stop before an overflow") {
  CHECK(swept("[1, {from: 2**10, to: 2**14, times: 4}, 7]") == Words{"1", "1024", "4096", "16384", "7"});
  CHECK(swept("{from: 3, to: 1, step: -1}") == Words{"3", "2", "1"});
  CHECK(swept("{from: -0.3, to: 0, step: 0.1}") == Words{"-0.3", "-0.2", "-0.1", "0.0"});
  CHECK(swept("{from: 1, to: 9223372036854775807, times: 2}").size() == 63);
  for (const char* endless : {"{from: 1, to: 9, step: 0}", "{from: 9, to: 1}", "{from: 0, to: 9, times: 2}",
                              "{from: 1, to: 9, times: 1}"})
    CHECK_CONTAINS(refusal([&] { swept(endless); }), "this range never gets from 'from' to 'to'");
}

TEST_CASE("a range is the progression that a loop would give, in integers and in hundredths") {
  Dice dice(1);
  for (int trial = 0; trial < 300; ++trial) {
    const int64_t step = dice.roll(1, 99) * (dice.roll(0, 1) == 0 ? 1 : -1);
    const int64_t from = trial % 2 == 0 ? dice.roll(-999, 999) : -step * dice.roll(0, 20);
    const int64_t steps = dice.roll(0, 30);
    const int64_t to = from + steps * step + (trial % 3 == 0 ? step / 2 : 0);
    const Words whole = swept(text("{{from: {}, to: {}, step: {}}}", from, to, step));
    const Words real = swept(text("{{from: {}e-2, to: {}e-2, step: {}e-2}}", from, to, step));
    INFO(from, " to ", to, " by ", step);
    REQUIRE(std::ssize(whole) == steps + 1);
    REQUIRE(std::ssize(real) == steps + 1);
    for (int64_t i = 0; i <= steps; ++i) {
      REQUIRE(whole[i] == std::to_string(from + i * step));
      REQUIRE(std::stod(real[i]) == static_cast<double>(from + i * step) / 100);
    }
  }
}

TEST_CASE("the cases are the product of the sweeps, in order, less those that a condition rules out") {
  Dice dice(2);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<std::vector<int64_t>> axes(6);
    Words lists;
    std::vector<std::vector<int64_t>> product(1);
    for (auto& axis : axes) {
      axis = dice.list();
      lists.push_back(text("[{}]", fmt::join(axis, ", ")));
      for (const auto& start : std::exchange(product, {})) {
        for (const int64_t value : axis) product.emplace_back(start).push_back(value);
      }
    }
    const int64_t most = dice.roll(20, 600);
    Words expected;
    for (const auto& values : product) {
      if (values[2] * values[4] + values[0] <= most) expected.push_back(text("{}", fmt::join(values, " ")));
    }
    const std::string yaml = text(
        "{}sizes: {{n: {}, m: {}}}\nparams: {{ITEMS: {}, DEPTH: {}}}\n"
        "launch: {{block: {{x: {}, y: {}}}}}\nwhere: ITEMS * block.x + n <= {}\n",
        kSmallKernel, lists[0], lists[1], lists[2], lists[3], lists[4], lists[5], most);
    CHECK_MESSAGE(cases_in(yaml) == expected, yaml);
  }
}

TEST_CASE("each way to write a block gives the same case") {
  for (const char* block : {"64x4", "64 x 4", "64X4x1", "[[2**6, 4]]", "{x: 64, y: 4}"})
    CHECK(cases_in(text("{}launch: {{block: {}}}\n", kSmallKernel, block)) == Words{"1000 1 4 1 64 4"});
}

}  // namespace
}  // namespace runner::test

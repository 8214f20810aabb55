#include "stats/change.h"

#include <doctest/doctest.h>

#include <random>

namespace runner {
namespace {

constexpr double kSpread = 0.005;

// One process's measurement: the process, its rounds and its samples each add their own error.
Summary measured(double ns, std::mt19937& random) {
  std::normal_distribution<double> normal;
  const double process = ns * (1 + kSpread * normal(random));
  std::vector<Sample> samples;
  for (int round = 0; round < 10; ++round) {
    const double level = process * (1 + 0.003 * normal(random));
    for (int i = 0; i < 3; ++i)
      samples.push_back({std::llround(level * (1 + 0.005 * normal(random))), round});
  }
  return *summarize(samples, 1);
}

Verdict verdict(double ratio, double margin, const ChangeRule& rule) {
  const auto steady = [&](double ns) {
    return Summary{30, 10, ns, ns, ns, ns, Interval{ns * (1 - margin), ns * (1 + margin)}};
  };
  return judge_change(steady(1000), steady(1000 * ratio), rule).verdict;
}

TEST_CASE("a verdict needs both significance and the least effect") {
  const ChangeRule rule{0.02, kSpread, 1};
  CHECK(verdict(1.05, 0.002, rule) == Verdict::kSlower);
  CHECK(verdict(0.95, 0.002, rule) == Verdict::kFaster);
  CHECK(verdict(1.01, 0.002, rule) == Verdict::kSame);
  CHECK(verdict(1.05, 0.10, rule) == Verdict::kInconclusive);
  CHECK(verdict(1.00, 0.10, rule) == Verdict::kInconclusive);
  CHECK(verdict(1.05, 0.002, {0.10, kSpread, 1}) == Verdict::kSame);
  CHECK(verdict(1.01, 0, {0, 0, 1}) == Verdict::kSlower);
}

TEST_CASE("more cases need a larger change") {
  CHECK(verdict(1.03, 0.002, {0.02, kSpread, 1}) == Verdict::kSlower);
  CHECK(verdict(1.03, 0.002, {0.02, kSpread, 1000}) == Verdict::kInconclusive);
}

TEST_CASE("without an interval or a time there is no verdict") {
  const Change once = judge_change({1, 1, 1000}, {1, 1, 3000}, {0.02, kSpread, 1});
  CHECK(once.ratio == 3);
  CHECK(once.verdict == Verdict::kInconclusive);
  CHECK(!judge_change({}, {1, 1, 3000}, {}).ratio);
}

TEST_CASE("in simulation, unchanged runs pass and a slowdown of 5% in one case is caught") {
  constexpr int kPairs = 1000;
  std::mt19937 random;
  for (const size_t cases : {1, 20}) {
    const auto slower = [&](double factor) {
      const Summary before = measured(1e5, random);
      return judge_change(before, measured(1e5 * factor, random), {0.02, kSpread, cases}).verdict ==
             Verdict::kSlower;
    };
    int alarms = 0;
    int caught = 0;
    for (int pair = 0; pair < kPairs; ++pair) {
      for (size_t i = 0; i < cases; ++i) alarms += static_cast<int>(slower(1));
      caught += static_cast<int>(slower(1.05));
    }
    MESSAGE(cases, " cases: ", alarms, " alarms and ", caught, " caught in ", kPairs, " pairs");
    CHECK(alarms <= 3);
    CHECK(caught >= kPairs * 19 / 20);
  }
}

}  // namespace
}  // namespace runner

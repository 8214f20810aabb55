#include "measure/rounds.h"

#include <random>

#include "support/support.h"

namespace runner::test {
namespace {

struct Simulated {
  Summary summary;
  bool settled = false;
};

// Samples as `repetitions: auto` would, with times from `draw`, which is told the round.
Simulated simulate(const std::function<double(int)>& draw, const Field& field, int64_t expected_ns = 10'000) {
  std::vector<Sample> samples;
  Standing standing{.expected_ns = expected_ns};
  for (int64_t size = 0; (size = next_round_size({}, standing, field)) > 0; ++standing.rounds) {
    const auto round = static_cast<int>(standing.rounds);
    for (int64_t i = 0; i < size; ++i) samples.push_back({std::llround(draw(round)), round});
    standing.seconds += static_cast<double>(size * expected_ns) * 1e-9;
    standing.summary = summarize(samples, field.tick_ns);
  }
  return {*standing.summary, is_settled(*standing.summary, field)};
}

constexpr Field kSweep{.timer = Timer::kCupti, .tick_ns = 1, .seconds = 1};

}  // namespace

TEST_CASE("fixed repetitions are spread over rounds and add up") {
  for (const int64_t repetitions : {1, 2, 9, 10, 11, 99, 1'000'001}) {
    Standing standing;
    int64_t total = 0;
    for (int64_t size = 0; (size = next_round_size({repetitions}, standing, kSweep)) > 0; ++standing.rounds)
      total += size;
    CHECK(total == repetitions);
    CHECK(standing.rounds >= std::min<int64_t>(repetitions, 10));
  }
}

TEST_CASE("auto stops early on steady times, and at its caps on noisy, slow or hopeless ones") {
  std::mt19937_64 random(1);
  std::lognormal_distribution<double> noisy(9, 0.5);
  CHECK(simulate([](int) { return 10'000; }, kSweep).summary.rounds == 6);
  const Simulated unsteady = simulate([&](int) { return noisy(random); }, kSweep);
  CHECK(unsteady.summary.rounds == 60);
  CHECK_FALSE(unsteady.settled);
  CHECK(simulate([&](int) { return noisy(random); }, kSweep, 2'000'000'000).summary.samples == 3);
  Field behind = kSweep;
  behind.leader_ns = 1000;
  CHECK(simulate([](int) { return 10'000; }, behind).summary.rounds == 3);
}

TEST_CASE(
    "auto's intervals cover the true median about 95 times in 100, though a round's samples move together") {
  std::mt19937_64 random(2);
  std::normal_distribution<double> normal;
  for (const double spread : {0.002, 0.01, 0.03}) {
    int covered = 0;
    for (int repeat = 0; repeat < 500; ++repeat) {
      std::map<int, double> shared;
      const auto draw = [&](int round) {
        return 1e5 *
               std::exp(spread * (shared.emplace(round, normal(random)).first->second + normal(random)));
      };
      const Interval interval = *simulate(draw, kSweep).summary.interval;
      covered += interval.low <= 1e5 && 1e5 <= interval.high ? 1 : 0;
    }
    CHECK(covered >= 455);
    CHECK(covered <= 495);
  }
}

TEST_CASE("cases that drift together tie, and one outlier does not widen an interval") {
  std::vector<Sample> first;
  std::vector<Sample> last;
  for (int round = 0; round < 10; ++round) {
    first.push_back({10'000 + 100 * round, round});
    last.push_back({10'090 + 100 * round, round});
  }
  CHECK(tied(*summarize(first, 1), *summarize(last, 1)));
  const Interval before = *summarize(first, 1)->interval;
  first.back().time_ns = 1'000'000;
  CHECK(summarize(first, 1)->interval->high == before.high);
  CHECK(summarize(std::vector<Sample>{{64, 0}, {64, 1}}, 32)->interval->half_width() == 16);
}

TEST_CASE("one timer serves a size: the finest that all its cases allow, and events for long work") {
  CHECK(common_timer(std::array{Survey{5000, Timer::kCupti}, Survey{9'000'000, Timer::kCupti}}) ==
        Timer::kCupti);
  CHECK(common_timer(std::array{Survey{900'000, Timer::kCupti}}) == Timer::kEvents);
  CHECK(common_timer(std::array{Survey{5000, Timer::kCupti}, Survey{5000, Timer::kHost}}) == Timer::kHost);
}

}  // namespace runner::test

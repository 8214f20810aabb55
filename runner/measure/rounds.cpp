#include "measure/rounds.h"

#include <algorithm>

namespace runner {
namespace {

int64_t fixed_round_size(int64_t repetitions, int64_t round) {
  constexpr int64_t kUsualRounds = 10;
  constexpr int64_t kLargestRound = 10'000;
  const int64_t rounds =
      std::max(std::min(repetitions, kUsualRounds), (repetitions + kLargestRound - 1) / kLargestRound);
  return round >= rounds ? 0 : repetitions / rounds + (round < repetitions % rounds ? 1 : 0);
}

bool wants_more(const Standing& standing, const Field& field) {
  constexpr int64_t kFewestRounds = 3;
  constexpr int64_t kMostRounds = 60;
  constexpr double kMostSeconds = 1;
  // Next to starting a run this costs nothing, and it makes a small experiment's figures finer.
  constexpr double kFreeSeconds = 0.02;
  constexpr double kHopeless = 1.5;
  if (standing.rounds < kFewestRounds) return true;
  if (standing.rounds >= kMostRounds || standing.seconds > kMostSeconds) return false;
  if (!field.finalists && field.leader_ns && standing.summary->interval->low > kHopeless * *field.leader_ns)
    return false;
  // A few rounds can agree by chance, so none settles before this many.
  const int64_t enough = field.finalists ? 10 : 6;
  return standing.rounds < enough || field.seconds < kFreeSeconds || !is_settled(*standing.summary, field);
}

}  // namespace

int64_t next_round_size(const Sampling& sampling, const Standing& standing, const Field& field) {
  if (sampling.repetitions) return fixed_round_size(*sampling.repetitions, standing.rounds);
  if (!wants_more(standing, field)) return 0;
  return standing.expected_ns < 1'000'000 ? 3 : 1;
}

bool is_settled(const Summary& summary, const Field& field) {
  const double share = field.timer == Timer::kHost ? 0.02 : 0.01;
  return summary.interval &&
         summary.interval->half_width() <= std::max(share * summary.median, 2 * field.tick_ns);
}

Timer common_timer(std::span<const Survey> surveys) {
  // Above this, the 3 microseconds that events add are less than what tracing can cost.
  constexpr int64_t kLongNs = 250'000;
  const int64_t fastest = std::ranges::min(surveys, {}, &Survey::time_ns).time_ns;
  const Timer finest = std::ranges::max(surveys, {}, &Survey::finest_timer).finest_timer;
  return std::max(finest, fastest < kLongNs ? Timer::kCupti : Timer::kEvents);
}

}  // namespace runner

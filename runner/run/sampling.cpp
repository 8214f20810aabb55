// The part of a Lane that takes samples.
#include <cmath>

#include "base/log.h"
#include "base/text.h"
#include "run/lane.h"

namespace runner {

Timer Lane::timer_for(std::span<const Entrant> entrants, std::optional<Timer> settled) const {
  std::vector<Survey> surveys;
  for (const Entrant& entrant : entrants) {
    if (entrant.is_ok()) surveys.push_back(entrant.survey);
  }
  if (surveys.empty()) return settled.value_or(Timer::kHost);
  const Timer finest = std::ranges::max(surveys, {}, &Survey::finest_timer).finest_timer;
  if (sampling_.timer) return finest == Timer::kHost ? finest : *sampling_.timer;
  return settled ? std::max(*settled, finest) : common_timer(surveys);
}

Timer Lane::sample(std::span<Entrant> entrants, const Heat& heat, std::map<std::string, double> leaders) {
  const auto hush = heat.timer == Timer::kHost
                        ? services_.ledger.book("compile", [&] { return services_.compiles.hush(); })
                        : nullptr;
  std::vector<Entrant*> going;
  for (Entrant& entrant : entrants) {
    entrant.standing.expected_ns = entrant.survey.time_ns;
    going.push_back(&entrant);
  }
  Field field{.timer = heat.timer, .finalists = heat.final > 0};
  while (!going.empty()) {
    std::ranges::shuffle(going, shuffler_);
    std::erase_if(going, [&](Entrant* entrant) {
      const std::string& variant = entrant->chosen.variant;
      field.leader_ns = leaders.contains(variant) ? std::optional(leaders[variant]) : std::nullopt;
      const int64_t samples = entrant->is_ok() ? next_round_size(sampling_, entrant->standing, field) : 0;
      if (samples > 0) attempt(*entrant, [&] { sample_round(*entrant, samples, heat, field); });
      const auto& summary = entrant->standing.summary;
      if (entrant->is_ok() && summary && summary->interval)
        leaders[variant] = std::min(summary->interval->high, field.leader_ns.value_or(INFINITY));
      return samples == 0;
    });
  }
  for (Entrant& entrant : entrants) {
    if (heat.final == 0) advance(entrant, 1 - entrant.progress);
    if (!entrant.is_ok()) {
      entrant.samples.clear();
      continue;
    }
    entrant.record.summary = summarize(entrant.samples, field.tick_ns);
    if (!sampling_.repetitions) entrant.record.settled = is_settled(*entrant.record.summary, field);
  }
  return field.timer;
}

void Lane::sample_round(Entrant& entrant, int64_t samples, const Heat& heat, Field& field) {
  load(entrant);
  Standing& standing = entrant.standing;
  const int64_t warmups = standing.rounds == 0 ? sampling_.warmup : 0;
  const RoundOrder order{entrant.chosen.ordinal, warmups + samples, field.timer,
                         !sampling_.timer && field.timer == Timer::kCupti, sampling_.cache};
  // The timeout is for one sample; the others get ten times what they should need.
  const double usual =
      1e-9 * static_cast<double>(entrant.survey.time_ns) + 1e-3 + allowance_for(entrant.planned) / 100;
  const double seconds = sampling_.timeout + allowance_for(entrant.planned) +
                         10 * usual * static_cast<double>(order.samples - 1);
  const Stopwatch watch;
  const Round round =
      services_.ledger.book("time", [&] { return bench_.ask(order.id, request::Sample{order}, seconds); });

  const Conditions& now = round.conditions;
  const bool disturbed = now.shared || !now.throttle.empty();
  if (disturbed && !services_.warned.exchange(true)) {
    log::warn(text("{} is {}; the samples are kept, and marked as disturbed", device_.label,
                   now.shared ? "in use by another process" : "throttled by " + now.throttle));
  }
  for (int64_t i = 0; i < order.samples; ++i) {
    entrant.samples.push_back({round.times_ns.at(i), heat.first_round + static_cast<int>(standing.rounds),
                               i < warmups, heat.final, disturbed});
  }
  CaseRecord& record = entrant.record;
  record.timer = timer_names()[static_cast<size_t>(field.timer = round.timer)];
  record.tick_ns = field.tick_ns = round.tick_ns;
  record.disturbed |= disturbed;
  record.sm_clock_mhz = now.sm_clock_mhz;
  record.temperature_c = now.temperature_c;
  if (!now.throttle.empty()) record.throttle = now.throttle;

  standing.seconds += watch.seconds();
  field.seconds += watch.seconds();
  if (!sampling_.repetitions) standing.summary = summarize(entrant.samples, round.tick_ns);
  ++standing.rounds;
  // The number of rounds is not known in advance, so each takes a fifth of what is left.
  if (heat.final == 0) advance(entrant, (1 - entrant.progress) / 5);
}

}  // namespace runner

// The part of a Lane that takes samples.
#include <cmath>

#include "base/log.h"
#include "base/text.h"
#include "run/lane.h"
#include "run/preflight.h"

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
    std::vector<Turn> turns;
    for (Entrant* entrant : std::exchange(going, {})) {
      if (!entrant->is_ok()) continue;
      const std::string& variant = entrant->chosen.variant;
      const auto& summary = entrant->standing.summary;
      field.leader_ns = leaders.contains(variant) ? std::optional(leaders[variant]) : std::nullopt;
      if (summary && summary->interval)
        leaders[variant] = std::min(summary->interval->high, field.leader_ns.value_or(INFINITY));
      const int64_t samples = next_round_size(sampling_, entrant->standing, field);
      if (samples == 0) continue;
      const int64_t warmups = entrant->standing.rounds == 0 ? sampling_.warmup : 0;
      const bool or_events = !sampling_.timer && field.timer == Timer::kCupti;
      turns.push_back({entrant,
                       {entrant->chosen.ordinal, warmups + samples, field.timer, or_events, sampling_.cache},
                       warmups});
      going.push_back(entrant);
    }
    // Only traced work is short enough to gain by it, and the host's clock should find this process asleep.
    const size_t together = field.timer == Timer::kCupti ? 128 : 1;
    for (size_t first = 0; first < turns.size(); first += together) {
      take_turns(std::span(turns).subspan(first, std::min(together, turns.size() - first)), heat, field);
    }
  }
  for (Entrant& entrant : entrants) {
    if (heat.final == 0) advance(entrant, 1 - entrant.progress);
    if (!entrant.is_ok()) {
      entrant.samples.clear();
      continue;
    }
    entrant.record.summary = summarize(entrant.samples, entrant.record.tick_ns);
    if (!sampling_.repetitions) entrant.record.settled = is_settled(*entrant.record.summary, field);
  }
  return field.timer;
}

// Rounds that are lost with the worker are not counted, so they are taken again in the next pass.
void Lane::take_turns(std::span<const Turn> turns, const Heat& heat, Field& field) {
  for (const Turn& turn : turns) attempt(*turn.entrant, [&] { load(*turn.entrant); });
  std::vector<Turn> posted;
  std::ranges::copy_if(turns, std::back_inserter(posted), [&](const Turn& turn) {
    return turn.entrant->is_ok() && bench_.is_loaded(turn.order.id);
  });
  if (posted.empty()) return;

  std::vector<Round> rounds;
  services_.ledger.book("time", [&] {
    for (const Turn& turn : posted) bench_.post(request::Sample{turn.order});
    bench_.post(request::Collect{});
    for (const Turn& turn : posted) {
      Entrant& entrant = *turn.entrant;
      // The timeout is for one sample; the others get ten times what they should need.
      const double usual =
          1e-9 * static_cast<double>(entrant.survey.time_ns) + 1e-3 + allowance_for(entrant.planned) / 100;
      const double seconds = sampling_.timeout + allowance_for(entrant.planned) +
                             10 * usual * static_cast<double>(turn.order.samples - 1);
      const Stopwatch watch;
      attempt(entrant, [&] { bench_.await(turn.order.id, seconds); });
      if (!bench_.has_worker()) return;
      entrant.standing.seconds += watch.seconds();
      field.seconds += watch.seconds();
    }
    std::erase_if(posted, [](const Turn& turn) { return !turn.entrant->is_ok(); });
    try {
      rounds = std::get<std::vector<Round>>(bench_.await(-1, patience_of(sampling_)));
    } catch (const CaseError& error) {
      for (const Turn& turn : posted) fail(turn.entrant->record, error);
    }
  });
  for (size_t i = 0; i < rounds.size(); ++i) {
    field.timer = rounds[i].timer;
    field.tick_ns = rounds[i].tick_ns;
    note_round(posted.at(i), rounds[i], heat);
  }
}

void Lane::note_round(const Turn& turn, const Round& round, const Heat& heat) {
  Entrant& entrant = *turn.entrant;
  Standing& standing = entrant.standing;
  const Conditions& now = round.conditions;
  const bool disturbed = now.shared || !now.throttle.empty();
  if (disturbed && !services_.warned.exchange(true)) {
    log::warn(text("{} is {}; the samples are kept, and marked as disturbed", device_.label,
                   now.shared ? "in use by another process" : "throttled by " + now.throttle));
  }
  for (int64_t i = 0; i < turn.order.samples; ++i) {
    entrant.samples.push_back({round.times_ns.at(i), heat.first_round + static_cast<int>(standing.rounds),
                               i < turn.warmups, heat.final, disturbed});
  }
  CaseRecord& record = entrant.record;
  record.timer = timer_names()[static_cast<size_t>(round.timer)];
  record.tick_ns = round.tick_ns;
  record.disturbed |= disturbed;
  record.sm_clock_mhz = now.sm_clock_mhz;
  record.temperature_c = now.temperature_c;
  if (!now.throttle.empty()) record.throttle = now.throttle;

  if (!sampling_.repetitions) standing.summary = summarize(entrant.samples, round.tick_ns);
  ++standing.rounds;
  // The number of rounds is not known in advance, so each takes a fifth of what is left.
  if (heat.final == 0) advance(entrant, (1 - entrant.progress) / 5);
}

}  // namespace runner

#include "run/finalists.h"

#include <algorithm>

#include "base/text.h"
#include "run/records.h"

namespace runner {
namespace {

// Up to `most` records that cannot yet be told from the best, the best first.
std::vector<CaseRecord*> contenders(std::span<CaseRecord> records, size_t most) {
  constexpr double kClose = 1.01;
  std::vector<CaseRecord*> order = ranked(records);
  if (order.empty() || !order[0]->summary->interval) return {};
  const Summary best = *order[0]->summary;
  std::erase_if(order, [&](const CaseRecord* record) {
    return !tied(*record->summary, best) && record->summary->median > kClose * best.median;
  });
  order.resize(std::min(order.size(), most));
  return order;
}

Entrant reenter(Lane& lane, const CaseRecord& record) {
  Entrant entrant = lane.enter(case_of(record));
  const DeviceRecord device = entrant.record.device;
  if (!entrant.is_ok()) return entrant;
  entrant.record = record;
  entrant.record.device = device;
  return entrant;
}

void measure_again(Lane& lane, Services& services, SizeAgenda& size,
                   const std::vector<CaseRecord*>& finalists) {
  std::set<int64_t> ordinals;
  for (const CaseRecord* record : finalists) ordinals.insert(record->ordinal);
  release_cases(lane, services.journal, size.records, ordinals);

  std::vector<Entrant> entrants;
  std::vector<CaseRecord*> measured;
  Heat heat{size.timer.value_or(Timer::kHost)};
  for (CaseRecord* record : finalists) {
    if (record->status != Status::kOk) continue;
    Entrant entrant = reenter(lane, *record);
    if (!entrant.is_ok() || !lane.admit(entrant)) continue;
    entrant.survey.time_ns = static_cast<int64_t>(record->summary->median);
    for (const Sample& sample : services.journal.samples_of(record->id)) {
      heat.final = std::max(heat.final, sample.final + 1);
      heat.first_round = std::max(heat.first_round, sample.round + 1);
    }
    entrants.push_back(std::move(entrant));
    measured.push_back(record);
  }
  lane.sample(entrants, heat);

  std::vector<CaseWrite> writes;
  for (size_t i = 0; i < entrants.size(); ++i) {
    if (entrants[i].is_ok()) entrants[i].record.summary->samples += measured[i]->summary->samples;
    *measured[i] = entrants[i].record;
    writes.push_back({entrants[i].record, std::move(entrants[i].samples)});
  }
  services.ledger.book("store", [&] { services.journal.write(writes); });
}

// Fresh figures are no longer lucky, so a case that was left out may come out on top. Then the field widens.
void settle(Lane& lane, Services& services, SizeAgenda& size) {
  constexpr size_t kFirstField = 8;
  constexpr size_t kWidestField = 512;
  std::vector<CaseRecord*> finalists;
  for (size_t most = kFirstField; most <= kWidestField; most *= 4) {
    const std::vector<CaseRecord*> close = contenders(size.records, most);
    if (close.empty() || (close.size() == 1 && finalists.empty())) return;
    if (std::ranges::any_of(services.journal.samples_of(close[0]->id),
                            [](const Sample& sample) { return sample.final > 0; }))
      return;
    std::ranges::copy_if(close, std::back_inserter(finalists),
                         [&](CaseRecord* record) { return !std::ranges::contains(finalists, record); });
    measure_again(lane, services, size, finalists);
  }
}

}  // namespace

std::vector<CaseRecord*> ranked(std::span<CaseRecord> records) {
  std::vector<CaseRecord*> order;
  for (CaseRecord& record : records) {
    if (record.status == Status::kOk) order.push_back(&record);
  }
  std::ranges::stable_sort(order, {}, [](const CaseRecord* record) { return record->summary->median; });
  return order;
}

void release_cases(Lane& lane, Journal& journal, std::span<CaseRecord> records,
                   const std::set<int64_t>& kept) {
  std::vector<CaseWrite> writes;
  for (const auto& [ordinal, error] : lane.release_all(kept)) {
    const auto record = std::ranges::find(records, ordinal, &CaseRecord::ordinal);
    if (record == records.end()) continue;
    fail(*record, error);
    writes.push_back({*record});
  }
  if (!writes.empty()) journal.write(writes);
}

void conclude(Lane& lane, Services& services, SizeAgenda& size, std::span<const SaveSpec> saves) {
  if (services.settles) settle(lane, services, size);
  for (CaseRecord* best : saves.empty() ? std::vector<CaseRecord*>() : ranked(size.records)) {
    release_cases(lane, services.journal, size.records, {best->ordinal});
    Entrant entrant = reenter(lane, *best);
    for (const SaveSpec& save : saves) lane.save(entrant, save);
    if (entrant.is_ok()) break;
    fail(*best, CaseError(entrant.record.status, *entrant.record.message));
    std::array writes = {CaseWrite{*best}};
    services.journal.write(writes);
  }
  release_cases(lane, services.journal, size.records);
}

}  // namespace runner

#include "report/ranking.h"

#include <algorithm>

namespace runner {

bool Ranking::is_tie(const CaseRecord& record) const {
  const Summary& best = *by_time.front()->summary;
  return &record != by_time.front() && (record.summary->median == best.median || tied(*record.summary, best));
}

std::optional<double> Ranking::speed_up(const CaseRecord& record) const {
  if (baseline == nullptr || record.summary->median <= 0) return std::nullopt;
  return baseline->summary->median / record.summary->median;
}

std::vector<Mark> Ranking::marks(const CaseRecord& record) const {
  std::vector<Mark> marks;
  if (is_best(record)) marks.push_back({"best"});
  if (is_tie(record)) marks.push_back({"tie", "cannot be told apart from the best"});
  if (!record.settled.value_or(true))
    marks.push_back({"unsettled", "sampling reached its limit before the median was known well"});
  if (record.disturbed)
    marks.push_back({"disturbed", "the device was throttled or shared during some samples"});
  return marks;
}

std::map<std::pair<int64_t, std::string_view>, Ranking> rank(std::span<const CaseRecord> cases) {
  std::map<std::pair<int64_t, std::string_view>, Ranking> rankings;
  for (const CaseRecord& record : cases) {
    Ranking& ranking = rankings[{record.size_index, record.device.name}];
    (record.status == Status::kOk && record.summary ? ranking.timed : ranking.untimed).push_back(&record);
  }
  for (auto& [group, ranking] : rankings) {
    ranking.by_time = ranking.timed;
    std::ranges::stable_sort(ranking.by_time, {},
                             [](const CaseRecord* record) { return record->summary->median; });
    for (const CaseRecord* record : ranking.by_time) {
      ranking.leaders.try_emplace(record->variant, record);
      if (record->baseline && ranking.baseline == nullptr) ranking.baseline = record;
    }
  }
  return rankings;
}

std::optional<double> rate_of(const CaseRecord& record, const std::optional<double>& work) {
  if (!record.summary || record.summary->median <= 0 || work.value_or(0) == 0) return std::nullopt;
  return *work / record.summary->median;
}

std::optional<double> share_of_peak(const CaseRecord& record) {
  const auto bandwidth = rate_of(record, record.bytes);
  const double peak = record.device.peak_gb_per_s.value_or(0);
  return bandwidth && peak > 0 && !record.over_bus ? std::optional(*bandwidth / peak) : std::nullopt;
}

}  // namespace runner

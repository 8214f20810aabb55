// How the cases of one size on one device model stand to each other. Tables and the HTML report both show
// this.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "store/records.h"

namespace runner {

using Cases = std::vector<const CaseRecord*>;

struct Mark {
  std::string_view name, meaning;
};

struct Ranking {
  Cases timed, untimed;  // in the run's order
  Cases by_time;
  const CaseRecord* baseline = nullptr;                   // the fastest such case
  std::map<std::string_view, const CaseRecord*> leaders;  // the fastest of each variant

  // These take a timed case. One that has no rival is not called the best.
  bool is_best(const CaseRecord& record) const { return &record == by_time.front() && by_time.size() > 1; }
  bool is_tie(const CaseRecord& record) const;
  bool leads(const CaseRecord& record) const { return leaders.at(record.variant) == &record; }
  std::optional<double> speed_up(const CaseRecord& record) const;
  std::vector<Mark> marks(const CaseRecord& record) const;
};

// By size_index and device model. They point into `cases`.
std::map<std::pair<int64_t, std::string_view>, Ranking> rank(std::span<const CaseRecord> cases);

// Work per nanosecond, where the case has both.
std::optional<double> rate_of(const CaseRecord& record, const std::optional<double>& work);

// Of the device memory's bandwidth, where that is known and is what the case uses.
std::optional<double> share_of_peak(const CaseRecord& record);

}  // namespace runner

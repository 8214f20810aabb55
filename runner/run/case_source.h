// The cases of one size, batch by batch: from a list, or from a search that is told the results.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/clock.h"
#include "experiment/cases.h"
#include "search/search.h"
#include "store/records.h"

namespace runner {

inline constexpr int64_t kMostListedPoints = 5'000'000;
inline constexpr int64_t kMostListedCases = 100'000;

class CaseSource {
 public:
  explicit CaseSource(std::vector<Case> listed);
  // NOLINTBEGIN(performance-noexcept-move-constructor): moving a deque allocates
  CaseSource(CaseSource&&) = default;
  CaseSource& operator=(CaseSource&&) = default;
  // NOLINTEND(performance-noexcept-move-constructor)

  // What the experiment's `search` makes of `selections`. Ordinals start at `first`; `done` are those
  // measured already.
  CaseSource(const Setting& setting, const Scope& sizes, std::span<const Selection> selections, int64_t first,
             std::span<const CaseRecord> done);

  // Those known so far, starting with one of each variant.
  const std::deque<Case>& waiting() const { return waiting_; }
  bool is_listed() const { return hunts_.empty() && !seconds_; }
  int64_t expected_cases() const;  // still to come, as far as that is known

  // The condition that ruled out a variant's every case, if one did.
  const std::optional<Expression>& obstacle() const { return obstacle_; }

  void drop_if(const std::function<bool(const Case&)>& unwanted) { std::erase_if(waiting_, unwanted); }

  // None: no more.
  std::vector<Case> next(size_t most);
  void give_back(std::span<const Case> unmeasured);
  void tell(const CaseRecord& record);
  std::optional<double> seconds_left() const;

 private:
  struct Hunt {
    std::unique_ptr<CaseGrid> grid;
    std::unique_ptr<Search> search;
  };

  void list_all(CaseGrid& grid, const Location& at);
  void draw(size_t most_each);
  void put_variants_first();

  std::deque<Case> waiting_;
  std::vector<Hunt> hunts_;
  size_t draw_size_ = 0;
  std::optional<int64_t> budget_;  // not yet drawn
  std::optional<double> seconds_;
  std::optional<Stopwatch> started_;
  std::optional<Expression> obstacle_;
};

}  // namespace runner

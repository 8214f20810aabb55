#include "run/case_source.h"

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "base/process.h"
#include "base/text.h"

namespace runner {

CaseSource::CaseSource(std::vector<Case> listed) : waiting_(listed.begin(), listed.end()) {
  put_variants_first();
}

CaseSource::CaseSource(const Setting& setting, const Scope& sizes, std::span<const Selection> selections,
                       int64_t first, std::span<const CaseRecord> done)
    : budget_(setting.experiment.search.budget), seconds_(setting.experiment.search.seconds) {
  constexpr size_t kRandomBatch = 64;
  const Experiment& experiment = setting.experiment;
  const Strategy strategy = experiment.search.strategy;
  draw_size_ = strategy == Strategy::kGuided ? kGuidedBatch : kRandomBatch;
  for (const Selection& selection : selections) {
    auto grid = std::make_unique<CaseGrid>(setting, sizes, selection, first);
    first += grid->points();
    if (strategy == Strategy::kAll || grid->points() == 1) {
      list_all(*grid, experiment.sweep_at);
      continue;
    }
    const SearchSpace space{grid->features(),
                            [cases = grid.get()](int64_t index) { return cases->allows(index); }};
    const uint64_t seed = derive_seed(experiment.seed, selection.name);
    hunts_.push_back({std::move(grid), strategy == Strategy::kGuided ? guided_search(space, seed)
                                                                     : random_search(space, seed)});
  }
  put_variants_first();
  if (budget_ && strategy == Strategy::kAll)
    waiting_.resize(std::min<size_t>(waiting_.size(), std::max<size_t>(*budget_, selections.size())));
  if (budget_) *budget_ = std::max(*budget_ - std::ssize(waiting_), std::ssize(hunts_));

  // A random search with a count is known in advance, so its compiles can run ahead and it can be sharded.
  while (strategy == Strategy::kRandom && !seconds_ && !hunts_.empty()) draw(draw_size_);
  std::set<int64_t> measured;
  for (const CaseRecord& record : done) {
    measured.insert(record.ordinal);
    tell(record);
    if (budget_ && !hunts_.empty() && !std::ranges::contains(waiting_, record.ordinal, &Case::ordinal))
      --*budget_;
  }
  draw(draw_size_);
  drop_if([&](const Case& chosen) { return measured.contains(chosen.ordinal); });
  put_variants_first();
}

void CaseSource::list_all(CaseGrid& grid, const Location& at) {
  const auto refuse = [&](const std::string& count) {
    throw InputError(at, text("'{}' has {} combinations, too many to run all", grid.variant().name, count),
                     "sweep fewer, or add 'search: {strategy: guided, budget: 200}'");
  };
  if (grid.points() > kMostListedPoints) refuse(std::to_string(grid.points()));
  const size_t before = waiting_.size();
  for (int64_t index = 0; index < grid.points(); ++index) {
    throw_if_interrupted();
    if (grid.allows(index)) waiting_.push_back(grid.at(index));
    if (std::ssize(waiting_) > kMostListedCases)
      refuse(text("{} (over {} allowed)", grid.points(), kMostListedCases));
  }
  if (waiting_.size() == before) obstacle_ = grid.obstacle();
}

// Each variant gets an equal share of the budget; what one cannot use goes to the others.
void CaseSource::draw(size_t most_each) {
  std::vector<Hunt> going_on;
  int64_t sharing = std::ssize(hunts_);
  for (Hunt& hunt : hunts_) {
    const int64_t share = budget_ ? (*budget_ + sharing - 1) / sharing : INT64_MAX;
    --sharing;
    if (share <= 0) continue;
    const std::vector<int64_t> drawn = hunt.search->next(std::min<size_t>(most_each, share));
    for (const int64_t index : drawn) waiting_.push_back(hunt.grid->at(index));
    if (budget_) *budget_ -= std::ssize(drawn);
    if (drawn.empty()) {
      obstacle_ = hunt.grid->obstacle();
    } else {
      going_on.push_back(std::move(hunt));
    }
  }
  hunts_ = std::move(going_on);
}

// The first batch then holds every variant: the baseline is there whatever the budget, and the timer suits
// all.
void CaseSource::put_variants_first() {
  std::set<std::string> seen;
  std::set<int64_t> firsts;
  for (const Case& chosen : waiting_) {
    if (seen.insert(chosen.variant).second) firsts.insert(chosen.ordinal);
  }
  std::ranges::stable_partition(waiting_,
                                [&](const Case& chosen) { return firsts.contains(chosen.ordinal); });
}

int64_t CaseSource::expected_cases() const {
  int64_t points = 0;
  for (const Hunt& hunt : hunts_) points += hunt.grid->points();
  return std::ssize(waiting_) + std::clamp<int64_t>(budget_.value_or(0), 0, points);
}

std::vector<Case> CaseSource::next(size_t most) {
  if (!started_) started_.emplace();
  if (seconds_left().value_or(1) <= 0) return {};
  if (waiting_.empty()) draw(draw_size_);
  const auto end = waiting_.begin() + static_cast<std::ptrdiff_t>(std::min(most, waiting_.size()));
  std::vector<Case> batch(waiting_.begin(), end);
  waiting_.erase(waiting_.begin(), end);
  return batch;
}

void CaseSource::give_back(std::span<const Case> unmeasured) {
  waiting_.insert(waiting_.begin(), unmeasured.begin(), unmeasured.end());
}

void CaseSource::tell(const CaseRecord& record) {
  for (Hunt& hunt : hunts_) {
    const int64_t index = record.ordinal - hunt.grid->first();
    if (index >= 0 && index < hunt.grid->points())
      hunt.search->tell(index, record.summary ? std::optional(record.summary->median) : std::nullopt);
  }
}

std::optional<double> CaseSource::seconds_left() const {
  return seconds_ && started_ ? *seconds_ - started_->seconds() : seconds_;
}

}  // namespace runner

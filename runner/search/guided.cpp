// Starts at random, then tries neighbours of the fastest points.
#include <algorithm>

#include "search/grid.h"
#include "search/search.h"

namespace runner {
namespace {

constexpr size_t kRandomStart = 24;
constexpr size_t kParents = 4;

class GuidedSearch final : public Search {
 public:
  GuidedSearch(SearchSpace space, uint64_t seed)
      : space_(std::move(space)), shuffle_(space_, seed), random_(seed) {}

  std::vector<int64_t> next(size_t most) override {
    std::sort(results_.begin(), results_.end());
    std::vector<int64_t> points;
    while (points.size() < most) {
      auto point = results_.size() < kRandomStart ? std::nullopt : neighbour();
      int64_t attempts = kPatience;
      if (!point) point = shuffle_.draw(space_, taken_, attempts);
      if (!point) break;
      taken_.insert(*point);
      points.push_back(*point);
    }
    return points;
  }

  void tell(int64_t index, std::optional<double> time) override {
    taken_.insert(index);
    if (time) results_.emplace_back(*time, index);
  }

 private:
  std::optional<int64_t> neighbour() {
    for (int attempt = 0; attempt < 100; ++attempt) {
      Place place = place_of(space_, results_[below(random_, kParents)].second);
      do {
        const size_t axis = below(random_, place.size());
        place[axis] = below(random_, space_.axes[axis].size());
      } while (below(random_, 2) == 0);
      const int64_t index = index_of(space_, place);
      if (!taken_.contains(index) && space_.allows(index)) return index;
    }
    return std::nullopt;
  }

  SearchSpace space_;
  Shuffle shuffle_;
  Random random_;
  std::unordered_set<int64_t> taken_;
  std::vector<std::pair<double, int64_t>> results_;
};

}  // namespace

std::unique_ptr<Search> guided_search(SearchSpace space, uint64_t seed) {
  return std::make_unique<GuidedSearch>(std::move(space), seed);
}

}  // namespace runner

// After a random start, each batch fits a forest to the results so far and takes, from neighbours of the
// fastest points and from random ones, those that look fast or uncertain. Judge any change to the constants
// with tests/benchmarks/search_replay.cpp.
#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <limits>

#include "search/features.h"
#include "search/forest.h"
#include "search/grid.h"
#include "search/search.h"

namespace runner {
namespace {

constexpr size_t kRandomStart = 24;
constexpr size_t kParents = 16;
static_assert(kParents <= kRandomStart);
constexpr float kCuriosity = 2;  // the worth of a standard deviation among the trees, against their mean

// These bound the cost of a batch, whatever the space and the number of results.
constexpr int kNeighbourAttempts = 1000;
constexpr size_t kPoolSize = 500;
constexpr int64_t kPoolAttempts = 4000;
constexpr size_t kFastestLearnt = 128;
constexpr size_t kOthersLearnt = 128;

constexpr double kFailure = std::numeric_limits<double>::infinity();

struct Result {
  double time = 0;
  int64_t point = 0;

  auto operator<=>(const Result&) const = default;
};

// Below `bound`, with each doubling about equally likely.
size_t mostly_small(Random& random, size_t bound) {
  return below(random, std::min(bound, size_t{2} << below(random, std::bit_width(bound))));
}

// A logarithm of the rank, so that the trees spend their cuts on the fastest points. Ties share a rank.
float merit(const std::vector<Result>& sorted, double time) {
  const auto ties = std::ranges::equal_range(sorted, time, {}, &Result::time);
  const auto rank = ties.begin() - sorted.begin() + std::ssize(ties) / 2;
  return std::log(static_cast<float>(sorted.size() + 3) / static_cast<float>(rank + 3));
}

// The positions of the `most` candidates with the highest mean and spread. A choice will settle the doubt
// about those that share its leaves, so their spread then counts for less, which keeps a batch varied.
std::vector<size_t> choose(const std::vector<Votes>& votes, size_t most) {
  struct Prospect {
    size_t position = 0;
    float mean = 0, spread = 0, unsettled = 1;

    float score() const { return mean + kCuriosity * spread * unsettled; }
  };
  std::vector<Prospect> prospects;
  for (const Votes& each : votes) {
    float mean = 0;
    float variance = 0;
    for (const float vote : each) mean += vote / kTrees;
    for (const float vote : each) variance += (vote - mean) * (vote - mean) / kTrees;
    prospects.push_back({prospects.size(), mean, std::sqrt(variance)});
  }
  std::vector<size_t> chosen;
  while (chosen.size() < most && !prospects.empty()) {
    const auto best = std::ranges::max_element(prospects, {}, &Prospect::score);
    chosen.push_back(best->position);
    prospects.erase(best);
    for (Prospect& other : prospects) {
      int apart = 0;
      for (size_t tree = 0; tree < kTrees; ++tree)
        apart += votes[other.position][tree] != votes[chosen.back()][tree] ? 1 : 0;
      other.unsettled = std::min(other.unsettled, static_cast<float>(apart) / kTrees);
    }
  }
  return chosen;
}

class GuidedSearch final : public Search {
 public:
  GuidedSearch(SearchSpace space, uint64_t seed)
      : space_(std::move(space)), features_(features_of(space_)), shuffle_(space_, seed), random_(seed) {
    for (size_t axis = 0; axis < space_.axes.size(); ++axis)
      if (space_.axes[axis].size() > 1) swept_axes_.push_back(axis);
  }

  std::vector<int64_t> next(size_t most) override {
    std::ranges::sort(results_);
    const bool can_learn =
        results_.size() >= kRandomStart && results_[0].time < kFailure && !features_.empty();
    std::vector<int64_t> points = can_learn ? promising(most) : std::vector<int64_t>();
    taken_.insert(points.begin(), points.end());
    for (const int64_t point : shuffle_.draw(space_, taken_, most - points.size(), kPatience)) {
      taken_.insert(point);
      points.push_back(point);
    }
    return points;
  }

  void tell(int64_t index, std::optional<double> time) override {
    taken_.insert(index);
    results_.push_back({time.value_or(kFailure), index});
  }

 private:
  std::vector<int64_t> promising(size_t most) {
    std::vector<int64_t> points;
    std::vector<float> merits;
    const size_t stride = 1 + (results_.size() - std::min(results_.size(), kFastestLearnt)) / kOthersLearnt;
    for (size_t i = 0; i < results_.size(); i += i < kFastestLearnt ? 1 : stride) {
      points.push_back(results_[i].point);
      merits.push_back(merit(results_, results_[i].time));
    }
    const std::vector<int64_t> untried = candidates();
    points.append_range(untried);
    const std::vector<Votes> votes = predict(tabulate(space_, features_, points), merits, random_);

    std::vector<int64_t> chosen;
    for (const size_t position : choose(votes, most)) chosen.push_back(untried[position]);
    return chosen;
  }

  std::vector<int64_t> candidates() {
    std::vector<int64_t> found;
    std::unordered_set<int64_t> seen;
    const auto is_new = [&](int64_t point) { return !taken_.contains(point) && seen.insert(point).second; };
    for (int attempt = 0; attempt < kNeighbourAttempts; ++attempt) {
      const int64_t point = neighbour(results_[mostly_small(random_, kParents)].point);
      if (is_new(point) && space_.allows(point)) found.push_back(point);
    }
    // Where conditions allow few points, one batch finds few, so the pool keeps those of earlier batches.
    for (const int64_t point : Shuffle(space_, random_()).draw(space_, taken_, kPoolSize, kPoolAttempts))
      pool_.push_front(point);
    pool_.resize(std::min(pool_.size(), kPoolSize));
    for (const int64_t point : pool_)
      if (is_new(point)) found.push_back(point);
    return found;
  }

  // Moves along one axis or, less and less often, along more. Short moves let it settle on a long axis.
  int64_t neighbour(int64_t point) {
    Place place = place_of(space_, point);
    do {
      const size_t axis = swept_axes_[below(random_, swept_axes_.size())];
      const size_t size = space_.axes[axis].size();
      const size_t step = 1 + mostly_small(random_, size - 1);
      place[axis] = (place[axis] + (below(random_, 2) == 0 ? step : size - step)) % size;
    } while (below(random_, 5) < 2);
    return index_of(space_, place);
  }

  SearchSpace space_;
  std::vector<Feature> features_;
  std::vector<size_t> swept_axes_;
  Shuffle shuffle_;
  Random random_;
  std::unordered_set<int64_t> taken_;
  std::vector<Result> results_;
  std::deque<int64_t> pool_;
};

}  // namespace

std::unique_ptr<Search> guided_search(SearchSpace space, uint64_t seed) {
  return std::make_unique<GuidedSearch>(std::move(space), seed);
}

}  // namespace runner

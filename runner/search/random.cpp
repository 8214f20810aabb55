#include "search/grid.h"
#include "search/search.h"

namespace runner {
namespace {

class RandomSearch final : public Search {
 public:
  RandomSearch(SearchSpace space, uint64_t seed) : space_(std::move(space)), shuffle_(space_, seed) {}

  std::vector<int64_t> next(size_t most) override { return shuffle_.draw(space_, told_, most, kPatience); }

  void tell(int64_t index, std::optional<double> /*time*/) override { told_.insert(index); }

 private:
  SearchSpace space_;
  Shuffle shuffle_;
  std::unordered_set<int64_t> told_;
};

}  // namespace

std::unique_ptr<Search> random_search(SearchSpace space, uint64_t seed) {
  return std::make_unique<RandomSearch>(std::move(space), seed);
}

}  // namespace runner

#include <doctest/doctest.h>

#include <algorithm>

#include "search/features.h"
#include "search/forest.h"

namespace runner {
namespace {

TEST_CASE("a value is described by its rank and by whether it is a power of two") {
  const SearchSpace space{{{{7}}, {{64, 1}, {16, 1}, {48, 1}}, {{0}, {1}}}};
  const Columns columns = tabulate(space, features_of(space), {0, 3, 4});
  CHECK((columns == Columns{{2, 0, 1}, {1, 1, 0}, {0, 1, 0}}));
}

TEST_CASE("the trees agree beside known points and differ between them") {
  Random random(0);
  const std::vector<Votes> votes = predict({{0, 1, 9, 10, 0.5, 9.5, 5}}, {1, 1, 3, 3}, random);
  REQUIRE(votes.size() == 3);
  CHECK(std::ranges::count(votes[0], 1) == kTrees);
  CHECK(std::ranges::count(votes[1], 3) == kTrees);
  CHECK(std::ranges::min(votes[2]) == 1);
  CHECK(std::ranges::max(votes[2]) == 3);
}

}  // namespace
}  // namespace runner

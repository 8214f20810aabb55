#include "search/search.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "search/grid.h"

namespace runner {
namespace {

using Points = std::vector<int64_t>;
using Timing = std::function<std::optional<double>(int64_t)>;

constexpr std::array kSearches{random_search, guided_search};

SearchSpace grid(const std::vector<size_t>& lengths) {
  SearchSpace space{{}, [](int64_t) { return true; }};
  for (const size_t length : lengths) {
    auto& axis = space.axes.emplace_back();
    for (size_t i = 0; i < length; ++i) axis.push_back({static_cast<double>(i)});
  }
  return space;
}

// Twelve axes of ten values: an index's decimal digits are its place.
SearchSpace trillion() { return grid(std::vector<size_t>(12, 10)); }

std::optional<double> erratic(int64_t index) { return 1 + static_cast<double>(index % 101 * 37 % 101); }

// Least, at 1, where every axis is at `centre`.
Timing bowl(const SearchSpace& space, double centre) {
  return [=](int64_t index) {
    double time = 1;
    for (const size_t position : place_of(space, index))
      time += std::abs(static_cast<double>(position) - centre);
    return time;
  };
}

Points explore(Search& search, const Timing& timing, size_t budget, size_t batch = kGuidedBatch) {
  Points tried;
  while (tried.size() < budget) {
    const size_t most = std::min(batch, budget - tried.size());
    const Points points = search.next(most);
    REQUIRE(points.size() <= most);
    if (points.empty()) break;
    for (const int64_t point : points) search.tell(point, timing(point));
    tried.append_range(points);
  }
  return tried;
}

double best_of(const Points& points, const Timing& timing) {
  double best = INFINITY;
  for (const int64_t point : points) best = std::min(best, timing(point).value_or(INFINITY));
  return best;
}

TEST_CASE("the last axis is the fastest") {
  const SearchSpace space = grid({2, 3, 5});
  CHECK((place_of(space, 22) == Place{1, 1, 2}));
  for (int64_t index = 0; index < 30; ++index) CHECK(index_of(space, place_of(space, index)) == index);
}

TEST_CASE("in any space, a search gives each allowed point that it was not told exactly once") {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::vector<size_t> lengths(below(random, 5));
    int64_t size = 1;
    for (size_t& length : lengths) {
      length = 1 + below(random, 6);
      size *= static_cast<int64_t>(length);
    }
    std::set<int64_t> allowed, failing, told;
    const size_t percent_allowed = below(random, 120);
    const size_t percent_failing = below(random, 120);
    Points expected;
    for (int64_t index = 0; index < size; ++index) {
      if (below(random, 100) >= percent_allowed) continue;
      allowed.insert(index);
      if (below(random, 100) < percent_failing) failing.insert(index);
      if (below(random, 10) == 0) told.insert(index);
      if (!told.contains(index)) expected.push_back(index);
    }
    SearchSpace space = grid(lengths);
    space.allows = [&](int64_t index) {
      if (index < 0 || index >= size) FAIL("asked about ", index);
      return allowed.contains(index);
    };
    const Timing timing = [&](int64_t index) {
      return failing.contains(index) ? std::nullopt : erratic(index);
    };
    for (const auto start : kSearches) {
      const auto search = start(space, seed);
      for (const int64_t index : told) search->tell(index, timing(index));
      Points tried = explore(*search, timing, SIZE_MAX, 1 + below(random, 20));
      std::ranges::sort(tried);
      CHECK((tried == expected));
    }
  }
}

TEST_CASE("points that await their times are not given again") {
  for (const auto start : kSearches) {
    const auto search = start(grid({10, 10}), 1);
    Points given = explore(*search, erratic, 40);
    CHECK(search->next(0).empty());
    for (int batch = 0; batch < 10; ++batch)
      for (const int64_t point : search->next(kGuidedBatch)) given.push_back(point);
    CHECK(given.size() == 100);
    CHECK(std::set(given.begin(), given.end()).size() == 100);
  }
}

TEST_CASE("the seed decides the points") {
  for (const auto start : kSearches) {
    const auto tried = [&](uint64_t seed) { return explore(*start(trillion(), seed), erratic, 64); };
    CHECK((tried(1) == tried(1)));
    CHECK((tried(1) != tried(2)));
  }
}

TEST_CASE("a random search's order depends on neither the batches nor the times, and resumes") {
  const Points whole = random_search(trillion(), 5)->next(50);
  CHECK((explore(*random_search(trillion(), 5), erratic, 50, 3) == whole));

  const auto resumed = random_search(trillion(), 5);
  for (size_t i = 0; i < 20; ++i) resumed->tell(whole[i], 1);
  CHECK((resumed->next(30) == Points(whole.begin() + 20, whole.end())));
}

TEST_CASE("a random search favours no pair of first points") {
  std::array<int, 25> counts{};
  for (uint64_t seed = 0; seed < 20'000; ++seed) {
    const Points points = random_search(grid({5}), seed)->next(2);
    ++counts.at(points[0] * 5 + points[1]);
  }
  // 1,000 are expected, with a standard deviation of 31.
  for (size_t pair = 0; pair < counts.size(); ++pair)
    if (pair / 5 != pair % 5) CHECK(std::abs(counts[pair] - 1000) < 130);
}

TEST_CASE("a random search spreads over every axis of the largest space") {
  const SearchSpace space = grid(std::vector<size_t>(15, 10));
  std::array<std::array<int, 10>, 15> counts{};
  for (const int64_t point : random_search(space, 0)->next(10'000)) {
    const Place place = place_of(space, point);
    for (size_t axis = 0; axis < place.size(); ++axis) ++counts[axis][place[axis]];
  }
  for (const auto& axis : counts)
    for (const int count : axis) CHECK(std::abs(count - 1000) < 130);
}

TEST_CASE("conditions that nothing meets end a search after a bounded number of attempts") {
  for (const auto start : kSearches) {
    int64_t asked = 0;
    SearchSpace space = trillion();
    space.allows = [&](int64_t) { return ++asked < 0; };
    CHECK(start(space, 0)->next(kGuidedBatch).empty());
    CHECK(asked == kPatience);
  }
}

TEST_CASE("a guided search descends where random search cannot") {
  const Timing timing = bowl(trillion(), 6);
  for (uint64_t seed = 0; seed < 3; ++seed) {
    CHECK(best_of(explore(*guided_search(trillion(), seed), timing, 600), timing) <= 3);
    CHECK(best_of(explore(*random_search(trillion(), seed), timing, 600), timing) > 8);
  }
}

TEST_CASE("a guided search settles on a long axis") {
  const SearchSpace space = grid({100'000});
  const Timing timing = bowl(space, 31'415);
  CHECK(best_of(explore(*guided_search(space, 0), timing, 300), timing) <= 3);
}

TEST_CASE("a guided search improves under conditions that allow one point in 10,000") {
  SearchSpace space = trillion();
  space.allows = [](int64_t index) { return index % 10'000 == 6666; };
  const Timing timing = bowl(space, 6);
  const Points tried = explore(*guided_search(space, 0), timing, 400);
  CHECK(tried.size() == 400);
  CHECK(std::ranges::all_of(tried, space.allows));
  CHECK(best_of(tried, timing) <= 2);
}

TEST_CASE("a guided search learns to avoid failures") {
  const Timing timing = [](int64_t index) { return index % 10 < 8 ? std::nullopt : erratic(index); };
  const Points tried = explore(*guided_search(trillion(), 0), timing, 300);
  const auto failures = std::ranges::count_if(tried, [&](int64_t point) { return !timing(point); });
  CHECK(failures < 120);  // 240 by chance
}

TEST_CASE("a resumed guided search uses what it is told, in any order and however much") {
  const Timing timing = bowl(trillion(), 6);
  Points earlier = random_search(trillion(), 9)->next(5000);
  const auto resume = [&] {
    const auto search = guided_search(trillion(), 0);
    for (const int64_t point : earlier) search->tell(point, timing(point));
    return search->next(kGuidedBatch);
  };
  const Points batch = resume();
  REQUIRE(batch.size() == kGuidedBatch);
  double mean = 0;
  for (const int64_t point : batch) mean += *timing(point) / kGuidedBatch;
  CHECK(mean < 22);  // 33 by chance, with a standard deviation of 2.2
  std::ranges::reverse(earlier);
  CHECK((resume() == batch));
}

TEST_CASE("a guided search copes with equal times and with values that look alike") {
  SearchSpace alike = grid({60});
  std::ranges::fill(alike.axes[0], std::vector<double>{-0.5, 0});
  for (const SearchSpace& space : {alike, grid({6, 10})})
    CHECK(explore(*guided_search(space, 0), [](int64_t) { return 1.0; }, SIZE_MAX).size() == 60);
}

}  // namespace
}  // namespace runner

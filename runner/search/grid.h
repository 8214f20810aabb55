// The points of a search space: their places on the axes, and a seeded walk through all of them.
#pragma once

#include <cstdint>
#include <random>
#include <unordered_set>
#include <vector>

#include "search/search.h"

namespace runner {

// Only its raw output is used: the standard's distributions differ from one library to the next.
using Random = std::mt19937_64;

inline size_t below(Random& random, size_t bound) { return random() % bound; }

// The position of a point's value on each axis.
using Place = std::vector<size_t>;

Place place_of(const SearchSpace& space, int64_t index);
int64_t index_of(const SearchSpace& space, const Place& place);

// About a second of SearchSpace::allows. Counting attempts, not time, keeps a search repeatable.
inline constexpr int64_t kPatience = 1 << 20;

// Visits every index once, in an order that the seed decides, without storing that order.
class Shuffle {
 public:
  Shuffle(const SearchSpace& space, uint64_t seed);

  // The next allowed points that are not in `taken`: `most` of them, unless it meets `misses` other
  // points first, or the end.
  std::vector<int64_t> draw(const SearchSpace& space, const std::unordered_set<int64_t>& taken, size_t most,
                            int64_t misses);

 private:
  uint64_t scramble(uint64_t value) const;

  uint64_t seed_;
  uint64_t size_ = 1;
  uint64_t visited_ = 0;
  int half_bits_ = 0;
};

}  // namespace runner

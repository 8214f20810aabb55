#include "search/grid.h"

#include <algorithm>
#include <bit>

#include "data/element.h"

namespace runner {

Place place_of(const SearchSpace& space, int64_t index) {
  Place place(space.axes.size());
  auto rest = static_cast<size_t>(index);
  for (size_t axis = place.size(); axis-- > 0;) {
    place[axis] = rest % space.axes[axis].size();
    rest /= space.axes[axis].size();
  }
  return place;
}

int64_t index_of(const SearchSpace& space, const Place& place) {
  size_t index = 0;
  for (size_t axis = 0; axis < place.size(); ++axis) index = index * space.axes[axis].size() + place[axis];
  return static_cast<int64_t>(index);
}

Shuffle::Shuffle(const SearchSpace& space, uint64_t seed) : seed_(seed) {
  for (const auto& axis : space.axes) size_ *= axis.size();
  // With halves of very few bits, some orders would be more likely than others.
  half_bits_ = std::max(3, (std::bit_width(size_) + 1) / 2);
}

// A Feistel network, which permutes the numbers of 2 * half_bits_ bits whatever its round function is.
uint64_t Shuffle::scramble(uint64_t value) const {
  constexpr uint64_t kRounds = 8;
  const uint64_t mask = (uint64_t{1} << half_bits_) - 1;
  uint64_t left = value >> half_bits_;
  uint64_t right = value & mask;
  for (uint64_t round = 0; round < kRounds; ++round) {
    left ^= random_bits(seed_, right * kRounds + round) & mask;
    std::swap(left, right);
  }
  return left << half_bits_ | right;
}

std::vector<int64_t> Shuffle::draw(const SearchSpace& space, const std::unordered_set<int64_t>& taken,
                                   size_t most, int64_t misses) {
  std::vector<int64_t> points;
  while (visited_ < size_ && points.size() < most && misses > 0) {
    // Following the permutation until it comes back below size_ gives a permutation of the smaller range.
    uint64_t value = scramble(visited_++);
    while (value >= size_) value = scramble(value);
    const auto index = static_cast<int64_t>(value);
    if (!taken.contains(index) && space.allows(index)) {
      points.push_back(index);
    } else {
      --misses;
    }
  }
  return points;
}

}  // namespace runner

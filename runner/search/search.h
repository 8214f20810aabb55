// Which point next, in a grid that is too large to list. The same seed and results give the same points.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace runner {

// A point's index counts through the axes with the last one fastest. There may be 10^15 points.
struct SearchSpace {
  // For each axis and each of its values, numbers that describe the value: a parameter's own value, a word's
  // position, or a block's x, y, z and thread count. No axes: one point.
  std::vector<std::vector<std::vector<double>>> axes;
  std::function<bool(int64_t)> allows;  // takes about a microsecond
};

class Search {
 public:
  virtual ~Search() = default;

  // Up to `most` allowed points that were neither given out nor told before. Fewer: there are no more, or
  // about a second's worth of attempts found no more. Only an empty answer means that the search is over.
  virtual std::vector<int64_t> next(size_t most) = 0;

  // A point's time, or nothing where it failed. A resumed run tells points that `next` never gave out.
  virtual void tell(int64_t index, std::optional<double> time) = 0;
};

// Uniform without repeats. The order does not depend on `most` or on the times.
std::unique_ptr<Search> random_search(SearchSpace space, uint64_t seed);

// Learns from the times. It is asked for kGuidedBatch points at once, so that they can compile together.
inline constexpr size_t kGuidedBatch = 8;
std::unique_ptr<Search> guided_search(SearchSpace space, uint64_t seed);

}  // namespace runner

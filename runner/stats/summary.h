#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/outcome.h"

namespace runner {

struct Interval {
  double low = 0, high = 0;

  double half_width() const { return (high - low) / 2; }
};

// Times are in nanoseconds.
struct Summary {
  int64_t samples = 0;  // all but the warm-ups
  int rounds = 0;       // behind the figures below
  double median = 0, min = 0, mean = 0, max = 0;
  std::optional<Interval> interval;  // 95%, of the median; needs two rounds
};

double median_of(std::vector<double> values);

// The figures come from the last measuring of the finalists where there was one. Consecutive samples share
// their surroundings, so the interval comes from the rounds' medians; it is at least one `tick_ns` wide.
// Nothing where there are only warm-ups.
std::optional<Summary> summarize(std::span<const Sample> samples, double tick_ns);

// Whether the intervals overlap, so that neither can be called the faster.
bool tied(const Summary& a, const Summary& b);

}  // namespace runner

#include "stats/summary.h"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <map>
#include <numeric>

namespace runner {
namespace {

constexpr double kConfidence = 0.95;

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Half the width of Student's 95% interval.
double margin_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return quantile(boost::math::students_t(count - 1), (1 + kConfidence) / 2) *
         std::sqrt(squares / (count - 1) / count);
}

// The sign test's 95% interval, interpolated between two ranks after Hettmansperger and Sheather. It assumes
// no distribution, and an outlier does not widen it. It takes six values.
Interval rank_interval(std::vector<double> values) {
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const boost::math::binomial heads(count, 0.5);
  // Of the interval from the k-th least value to the k-th greatest.
  const auto coverage = [&](size_t k) { return 1 - 2 * cdf(heads, static_cast<double>(k - 1)); };
  size_t k = 1;
  while (coverage(k + 1) >= kConfidence) ++k;
  const double excess = (coverage(k) - kConfidence) / (coverage(k) - coverage(k + 1));
  const auto rank = static_cast<double>(k);
  const double inward = (count - rank) * excess / (rank + (count - 2 * rank) * excess);
  return {std::lerp(values[k - 1], values[k], inward),
          std::lerp(values[values.size() - k], values[values.size() - k - 1], inward)};
}

}  // namespace

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::optional<Summary> summarize(std::span<const Sample> samples, double tick_ns) {
  Summary summary;
  int last_final = 0;
  for (const Sample& sample : samples) {
    if (sample.warmup) continue;
    ++summary.samples;
    last_final = std::max(last_final, sample.final);
  }
  if (summary.samples == 0) return std::nullopt;

  std::vector<double> times;
  std::map<int, std::vector<double>> rounds;
  for (const Sample& sample : samples) {
    if (sample.warmup || sample.final != last_final) continue;
    times.push_back(static_cast<double>(sample.time_ns));
    rounds[sample.round].push_back(times.back());
  }
  summary.rounds = static_cast<int>(rounds.size());
  summary.median = median_of(times);
  summary.min = std::ranges::min(times);
  summary.mean = mean_of(times);
  summary.max = std::ranges::max(times);
  if (rounds.size() < 2) return summary;

  std::vector<double> medians;
  medians.reserve(rounds.size());
  for (auto& [round, members] : rounds) medians.push_back(median_of(std::move(members)));
  constexpr size_t kEnoughForRanks = 6;
  const double margin = medians.size() < kEnoughForRanks ? margin_of(medians) : 0;
  const Interval found = medians.size() < kEnoughForRanks
                             ? Interval{summary.median - margin, summary.median + margin}
                             : rank_interval(medians);
  summary.interval = Interval{std::max(std::min(found.low, summary.median - tick_ns / 2), 0.0),
                              std::max(found.high, summary.median + tick_ns / 2)};
  return summary;
}

bool tied(const Summary& a, const Summary& b) {
  return a.interval && b.interval && a.interval->low <= b.interval->high &&
         b.interval->low <= a.interval->high;
}

}  // namespace runner

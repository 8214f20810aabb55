#include "stats/summary.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <map>
#include <numeric>

namespace runner {
namespace {

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Half the width of Student's 95% interval.
double margin_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return quantile(boost::math::students_t(count - 1), 0.975) * std::sqrt(squares / (count - 1) / count);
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
  const double margin = std::max(margin_of(medians), tick_ns / 2);
  summary.interval = Interval{std::max(summary.median - margin, 0.0), summary.median + margin};
  return summary;
}

bool tied(const Summary& a, const Summary& b) {
  return a.interval && b.interval && a.interval->low <= b.interval->high &&
         b.interval->low <= a.interval->high;
}

}  // namespace runner

#include "stats/change.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>

namespace runner {
namespace {

// Half the width, in standard errors, of an interval that misses with chance `miss`.
double reach(double freedom, double miss) {
  // Boost's default of long double is many times slower, which shows at ten thousand cases.
  using Doubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  constexpr double kAsGoodAsNormal = 1e6;
  const boost::math::students_t_distribution<double, Doubles> student(
      std::clamp(freedom, 1.0, kAsGoodAsNormal));
  return quantile(complement(student, miss / 2));
}

// Of a logarithm of time.
struct Variance {
  double value = 0;
  double doubt = 0;  // value squared over its degrees of freedom, which Welch and Satterthwaite add up
};

Variance variance_of(const Summary& summary) {
  const double freedom = std::max(summary.rounds - 1, 1);
  const double error = summary.interval->half_width() / summary.median / reach(freedom, 0.05);
  return {error * error, std::pow(error, 4) / freedom};
}

double margin(const Variance& variance, double miss) {
  if (variance.value == 0) return 0;
  const double freedom = variance.doubt > 0 ? variance.value * variance.value / variance.doubt : INFINITY;
  return reach(freedom, miss) * std::sqrt(variance.value);
}

}  // namespace

Change judge_change(const Summary& before, const Summary& after, const ChangeRule& rule) {
  if (before.median <= 0 || after.median <= 0) return {};
  const double ratio = after.median / before.median;
  if (!before.interval || !after.interval) return {ratio};

  const Variance a = variance_of(before);
  const Variance b = variance_of(after);
  const Variance sampling{a.value + b.value, a.doubt + b.doubt};
  const Variance total{sampling.value + 2 * rule.spread * rule.spread, sampling.doubt};
  const double wide = margin(total, (1 - kChangeConfidence) / static_cast<double>(rule.cases));
  Change change{ratio, Interval{ratio * std::exp(-wide), ratio * std::exp(wide)}};

  const double effect = std::abs(std::log(ratio));
  const double least = std::log1p(rule.threshold);
  if (effect > least && effect > wide) {
    change.verdict = ratio > 1 ? Verdict::kSlower : Verdict::kFaster;
  } else if (effect <= least && margin(sampling, 0.05) <= least) {
    change.verdict = Verdict::kSame;
  }
  return change;
}

}  // namespace runner

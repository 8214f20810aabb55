// Whether a time has changed between two runs. Samples from one process cannot show how much a second process
// would differ (its memory lies elsewhere, its clocks differ), so that spread is added as a known amount.
#pragma once

#include <optional>
#include <string_view>

#include "stats/summary.h"

namespace runner {

enum class Verdict { kSame, kFaster, kSlower, kInconclusive, kNotComparable };

inline constexpr std::array<std::string_view, 5> kVerdictNames = {"same", "faster", "slower", "inconclusive",
                                                                  "not comparable"};
constexpr std::string_view name_of(Verdict verdict) { return kVerdictNames[static_cast<size_t>(verdict)]; }

// The chance that all intervals of one comparison hold at once. A gate is passed many times a day, so 95%
// would cry wolf every week.
inline constexpr double kChangeConfidence = 0.999;

struct ChangeRule {
  double threshold = 0;  // the least change that counts, as a fraction
  double spread = 0;     // the relative standard deviation of a median from process to process
  size_t cases = 1;      // how many are judged together
};

struct Change {
  std::optional<double> ratio;       // after / before
  std::optional<Interval> interval;  // of the ratio
  Verdict verdict = Verdict::kInconclusive;
};

// Faster or slower: the ratio is past the threshold and its interval excludes 1.
// Same: the ratio is within the threshold, and the samples are steady enough to fix it that closely.
Change judge_change(const Summary& before, const Summary& after, const ChangeRule& rule);

}  // namespace runner

// Two runs side by side.
#pragma once

#include <iosfwd>
#include <span>

#include "report/terminal.h"
#include "stats/change.h"

namespace runner {

struct CompareOptions {
  double threshold = 0.02;
  std::optional<double> spread;  // by default what is usual for the device and the count of steps
};

struct RunCases {
  const RunRecord& run;
  std::span<const CaseRecord> cases;
};

// A case of both runs, or of one.
struct CasePair {
  const CaseRecord* before = nullptr;
  const CaseRecord* after = nullptr;
  Change change{.verdict = Verdict::kNotComparable};
  std::string note;  // why the verdict is no clearer

  const CaseRecord& either() const { return after != nullptr ? *after : *before; }
  bool matched() const { return before != nullptr && after != nullptr; }
  bool newly_fails() const {
    return after != nullptr && is_failure(after->status) &&
           (before == nullptr || !is_failure(before->status));
  }
  bool regressed() const { return newly_fails() || change.verdict == Verdict::kSlower; }
};

// It points into the runs and their cases.
struct Comparison {
  const RunRecord& before;
  const RunRecord& after;
  double threshold = 0;
  std::vector<CasePair> pairs;
  std::vector<std::string> differences;  // of the machines: "driver: 570.1 -> 580.2"
};

// Cases match on kernel, variant, sizes and what the experiment declared. Duplicates match in order.
Comparison compare_runs(const RunCases& before, const RunCases& after, const CompareOptions& options);

bool has_regression(const Comparison& comparison);

// Each throws InputError, since a gate that has compared nothing must not pass.
void require_common_cases(const Comparison& comparison);
void require_comparable_cases(const Comparison& comparison);

void print_comparison(std::ostream& out, const Comparison& comparison, Detail detail);
void print_comparison_markdown(std::ostream& out, const Comparison& comparison, Detail detail);
void print_comparison_json(std::ostream& out, const Comparison& comparison, Detail);  // always every case

}  // namespace runner

// The cases of the HTML report, as JSON.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/json.h"
#include "store/records.h"

namespace runner {

// The fastest cases among those of one size on one device model. Each may be missing.
struct Standing {
  const CaseRecord* best = nullptr;
  const CaseRecord* baseline = nullptr;
  const CaseRecord* of_variant = nullptr;
};
std::vector<Standing> standings_of(std::span<const CaseRecord> cases);  // one for each

OrderedJson report_case(const CaseRecord& record, const Standing& standing);

// Of each use (behind the figures, warm-up, superseded by the finals) at most `most`, evenly spaced.
std::string report_samples(std::span<const Sample> samples, size_t most);

}  // namespace runner

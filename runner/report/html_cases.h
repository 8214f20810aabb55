// The cases of the HTML report, as JSON.
#pragma once

#include <span>
#include <string>

#include "report/json.h"
#include "report/ranking.h"

namespace runner {

OrderedJson report_case(const CaseRecord& record, const Ranking& ranking);

// Of each use (behind the figures, warm-up, superseded by the finals) at most `most`, evenly spaced.
std::string report_samples(std::span<const Sample> samples, size_t most);

}  // namespace runner

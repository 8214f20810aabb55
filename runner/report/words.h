// Figures and cases as people read them.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/records.h"

namespace runner {

// At least `digits` significant digits, and never an exponent.
std::string figure_text(double value, int digits = 4);

struct TimeUnit {
  std::string_view name;
  double ns = 1;
};
TimeUnit unit_for(double ns);
std::string time_text(double ns);  // "12.35 us"

// The members of a JSON object, in order, as name and value; those of nested objects stand among them.
using Settings = std::vector<std::pair<std::string, std::string>>;
Settings settings_of(const std::string& json);
std::string settings_text(const Settings& settings);  // "nx=512 ny=512"

// The variant with what the experiment declared for it: "tuned ITEMS=4 block=128".
std::string case_text(const CaseRecord& record);

// "run 3 (hotspot, tag main)"
std::string run_text(const RunRecord& run);

}  // namespace runner

// What the model is told about a point.
#pragma once

#include <vector>

#include "search/forest.h"
#include "search/search.h"

namespace runner {

struct Feature {
  size_t axis = 0;
  std::vector<float> values;  // one for each of the axis's values
};

// Each number's rank among those of its axis, so that 1, 2, 4, 8 are evenly spaced, and whether it is a power
// of two, since 64 often behaves more like 128 than like 48. Constant features are left out.
std::vector<Feature> features_of(const SearchSpace& space);

Columns tabulate(const SearchSpace& space, const std::vector<Feature>& features,
                 const std::vector<int64_t>& points);

}  // namespace runner

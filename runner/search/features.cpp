#include "search/features.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace runner {

std::vector<Feature> features_of(const SearchSpace& space) {
  std::vector<Feature> features;
  for (size_t axis = 0; axis < space.axes.size(); ++axis) {
    const auto& values = space.axes[axis];
    for (size_t part = 0; !values.empty() && part < values[0].size(); ++part) {
      std::map<double, float> ranks;
      for (const auto& value : values) ranks.emplace(value[part], 0);
      for (float next = 0; auto& [number, rank] : ranks) rank = next++;

      Feature rank{axis};
      Feature power_of_two{axis};
      for (const auto& value : values) {
        int exponent = 0;
        rank.values.push_back(ranks[value[part]]);
        // Zero counts as a power, or every switch of 0 and 1 would be described twice.
        power_of_two.values.push_back(value[part] == 0 || std::frexp(value[part], &exponent) == 0.5 ? 1 : 0);
      }
      for (const Feature* feature : {&rank, &power_of_two})
        if (std::ranges::min(feature->values) < std::ranges::max(feature->values))
          features.push_back(*feature);
    }
  }
  return features;
}

Columns tabulate(const SearchSpace& space, const std::vector<Feature>& features,
                 const std::vector<int64_t>& points) {
  Columns columns(features.size(), std::vector<float>(points.size()));
  for (size_t row = 0; row < points.size(); ++row) {
    const Place place = place_of(space, points[row]);
    for (size_t i = 0; i < features.size(); ++i)
      columns[i][row] = features[i].values[place[features[i].axis]];
  }
  return columns;
}

}  // namespace runner

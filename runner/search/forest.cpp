#include "search/forest.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "data/element.h"

namespace runner {
namespace {

constexpr int kCutsCompared = 6;
constexpr int kColumnsDrawn = 32;  // deep in a tree, most columns are constant

using Rows = std::span<size_t>;

struct Cut {
  const float* column = nullptr;
  float threshold = 0;

  bool operator()(size_t row) const { return column[row] <= threshold; }
};

// A tree is used once, so it is never stored: the unknown rows go down it as it grows.
struct Grower {
  const Columns& columns;
  const std::vector<float>& merits;
  Random& random;
  std::vector<Votes>& votes;

  // Of a few random cuts, the one that leaves the least squared error.
  std::optional<Cut> choose_cut(Rows known, float total) const {
    std::optional<Cut> best;
    float best_gain = 0;
    for (int drawn = 0, compared = 0; drawn < kColumnsDrawn && compared < kCutsCompared; ++drawn) {
      const float* column = columns[below(random, columns.size())].data();
      float low = column[known[0]];
      float high = low;
      for (const size_t row : known) {
        low = std::min(low, column[row]);
        high = std::max(high, column[row]);
      }
      const Cut cut{column, low + (high - low) * static_cast<float>(unit_real(random()))};
      if (cut.threshold >= high) continue;
      ++compared;
      float left = 0;
      float left_count = 0;
      for (const size_t row : known) {
        const auto is_left = static_cast<float>(cut(row));
        left += is_left * merits[row];
        left_count += is_left;
      }
      const float right = total - left;
      const float right_count = static_cast<float>(known.size()) - left_count;
      const float gain = left * left / left_count + right * right / right_count;
      if (!best || gain > best_gain) {
        best = cut;
        best_gain = gain;
      }
    }
    return best;
  }

  void grow(size_t tree, Rows known, Rows unknown) const {
    if (unknown.empty()) return;
    float total = 0;
    for (const size_t row : known) total += merits[row];
    const auto cut = known.size() > 1 ? choose_cut(known, total) : std::nullopt;
    if (!cut) {
      const float mean = total / static_cast<float>(known.size());
      for (const size_t row : unknown) votes[row - merits.size()][tree] = mean;
      return;
    }
    const Rows known_right = std::ranges::partition(known, *cut);
    const Rows unknown_right = std::ranges::partition(unknown, *cut);
    grow(tree, {known.begin(), known_right.begin()}, {unknown.begin(), unknown_right.begin()});
    grow(tree, known_right, unknown_right);
  }
};

}  // namespace

std::vector<Votes> predict(const Columns& columns, const std::vector<float>& merits, Random& random) {
  std::vector<size_t> rows(columns[0].size());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<Votes> votes(rows.size() - merits.size());
  const Grower grower{columns, merits, random, votes};
  for (size_t tree = 0; tree < kTrees; ++tree)
    grower.grow(tree, Rows(rows).first(merits.size()), Rows(rows).subspan(merits.size()));
  return votes;
}

}  // namespace runner

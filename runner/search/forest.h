// Extremely randomised regression trees. Trees suit tuning spaces, where time jumps at a limit on registers
// or shared memory, and where they disagree shows what is still unknown.
#pragma once

#include <array>
#include <vector>

#include "search/grid.h"

namespace runner {

// One column for each feature. The first rows are the measured points; the rest are to be predicted.
using Columns = std::vector<std::vector<float>>;

inline constexpr size_t kTrees = 16;
using Votes = std::array<float, kTrees>;

// Each tree's estimate of the merit of each row after the measured ones. Needs a column and a merit.
std::vector<Votes> predict(const Columns& columns, const std::vector<float>& merits, Random& random);

}  // namespace runner

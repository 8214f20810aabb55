// The fastest of many near-equal cases is partly the luckiest. So those near the top are measured again,
// together, and the new figures are the ones reported.
#pragma once

#include <span>

#include "run/lane.h"

namespace runner {

// The `ok` records by median.
std::vector<CaseRecord*> ranked(std::span<CaseRecord> records);

// Tears down all loaded cases but `kept`, and stores any failure in that.
void release_cases(Lane& lane, Journal& journal, std::span<CaseRecord> records,
                   const std::set<int64_t>& kept = {});

// Ends a size: settles its finalists, and saves the winner's outputs. Doing it twice changes nothing.
void conclude(Lane& lane, Services& services, SizeAgenda& size, std::span<const SaveSpec> saves);

}  // namespace runner

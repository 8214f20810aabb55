#pragma once

#include "report/terminal.h"

namespace runner {

// Cases that have no time, with their messages. Those of one variant whose messages differ only in numbers
// are told once, unless all detail is asked for.
void print_failures(std::ostream& out, const RunRecord& run, std::span<const CaseRecord* const> cases,
                    Detail detail);

}  // namespace runner

// Stored runs as one HTML file that needs no network. Every figure is worked out here; the page's scripts, in
// html/, only choose what to show and draw it.
#pragma once

#include <iosfwd>
#include <span>

#include "store/database.h"
#include "store/records.h"

namespace runner {

// Beyond this a browser takes longer to open the page than anyone would wait.
inline constexpr int64_t kMostReportedCases = 200'000;

// Runs are compared with those before them in `runs`. InputError where they have too many cases.
void write_html_report(std::ostream& out, Database& database, std::span<const RunRecord> runs);

}  // namespace runner

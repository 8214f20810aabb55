#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/files.h"

namespace runner {

// `source` and the files that its #include lines could lead to, beside it or on the -I path in `options`,
// under any setting of its macros. The compiler's own list is exact, but only for one setting and after
// compiling.
std::set<fs::path> files_included_by(const fs::path& source, const std::vector<std::string>& options);

// Whether a header belongs to the toolkit, the compiler or the system, and not to the user.
bool is_system_header(const fs::path& header);

}  // namespace runner

// The files that a compile reads, as far as can be told without compiling.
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

// The files of the libraries that -l in `options`, and `libraries`, find through -L. The system's shared ones
// are left out, since nothing of them gets into what is compiled.
std::set<fs::path> files_linked_by(const std::vector<std::string>& options,
                                   std::vector<std::string> libraries);

// Whether a file or folder belongs to the toolkit, the compiler or the system, and not to the user.
bool is_system_path(const fs::path& path);

}  // namespace runner

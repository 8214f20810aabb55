#pragma once

#include <fstream>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace runner::cli {

// -o where --db was meant must not cost anyone their results.
inline void check_replaceable(const fs::path& path, std::string_view command) {
  if (fs::is_directory(path)) throw InputError(text("{} is a folder", path.string()), "name a file with -o");
  constexpr std::string_view kMagic = "SQLite format 3";
  std::string start(kMagic.size(), '\0');
  if (fs::is_regular_file(path)) std::ifstream(path).read(start.data(), std::ssize(start));
  if (start != kMagic) return;
  throw InputError(text("{} is a database, which {} will not overwrite", path.string(), command),
                   "choose another name");
}

}  // namespace runner::cli

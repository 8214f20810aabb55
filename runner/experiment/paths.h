// Where an experiment's files are: in their own places, or unpacked from an archive below another root.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "base/files.h"
#include "experiment/document.h"

namespace runner {

struct Roots {
  fs::path user = "/";
  fs::path builtin;  // holds kernels/
  // Every file that the experiment and its kernel name, gathered as they load.
  std::shared_ptr<std::set<fs::path>> named_files = std::make_shared<std::set<fs::path>>();
};

// The roots of a fresh run. The built-in kernels are written to the cache, where compilers can read them.
Roots live_roots();

std::string archive_name(const Roots& roots, const fs::path& path);
fs::path path_in(const Roots& roots, const std::string& archive_name);

// The folder of the file that names a path.
struct Folder {
  Roots roots;
  fs::path path;

  fs::path resolve(const std::string& typed) const;
  fs::path existing_file(const Node& typed) const;  // throws InputError
};

}  // namespace runner

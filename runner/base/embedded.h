// What the build puts into the binary: built-in kernels, SQL and page sources. See cmake/embed.cmake.
#pragma once

#include <span>
#include <string_view>

namespace runner {

struct EmbeddedFile {
  std::string_view name;  // relative to the top of the project
  std::string_view content;
};

struct BuildFacts {
  std::string_view version;
  std::string_view commit;   // empty outside a git checkout
  std::string_view toolkit;  // the CUDA Toolkit's folder
};

std::span<const EmbeddedFile> embedded_files();
std::string_view embedded_file(std::string_view name);
BuildFacts build_facts();

}  // namespace runner

#include "base/library.h"

#include <dlfcn.h>

#include <cstdlib>

#include "base/embedded.h"
#include "base/error.h"
#include "base/process.h"
#include "base/text.h"

namespace runner {

std::optional<fs::path> toolkit_folder() {
  std::vector<fs::path> candidates;
  if (const char* home = std::getenv("CUDA_HOME")) candidates.emplace_back(home);
  if (const auto nvcc = find_program("nvcc"))
    candidates.push_back(fs::canonical(*nvcc).parent_path().parent_path());
  candidates.emplace_back(build_facts().toolkit);
  candidates.emplace_back("/usr/local/cuda");
  for (const fs::path& folder : candidates) {
    if (fs::exists(folder / "bin/nvcc")) return fs::canonical(folder);
  }
  return std::nullopt;
}

std::optional<fs::path> toolkit_library(const std::string& name) {
  const auto toolkit = toolkit_folder();
  if (!toolkit) return std::nullopt;
  for (const char* below : {"lib64", "lib", "extras/CUPTI/lib64", "lib/x86_64-linux-gnu"}) {
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(*toolkit / below, absent)) {
      if (entry.path().filename().string().starts_with(name) && entry.exists()) return fs::canonical(entry);
    }
  }
  return std::nullopt;
}

Library::Library(const std::string& name, Lifetime lifetime)
    : handle_(::dlopen(name.c_str(), RTLD_NOW | (lifetime == Lifetime::kProcess ? RTLD_NODELETE : 0)),
              ::dlclose) {
  if (!handle_) throw MachineError(::dlerror());
}

void* Library::address_of(const char* name, bool required) const {
  void* address = ::dlsym(handle_.get(), name);
  if (address == nullptr && required) throw MachineError(text("{}; it may be too old", ::dlerror()));
  return address;
}

}  // namespace runner

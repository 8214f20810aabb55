// Shared libraries opened at run time. NVIDIA's are loaded this way so that the program starts without them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace runner {

// $CUDA_HOME, else the toolkit of the nvcc on PATH, else the one that built this program.
std::optional<fs::path> toolkit_folder();

// The library called `name` ("libnvrtc.so") in the toolkit, with or without a version after the name.
std::optional<fs::path> toolkit_library(const std::string& name);

class Library {
 public:
  // NVIDIA's libraries start threads of their own and do not survive being unloaded.
  enum class Lifetime { kProcess, kOwner };

  // Throws MachineError with the loader's reason.
  explicit Library(const std::string& name, Lifetime lifetime = Lifetime::kProcess);

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name, false));
  }
  template <class Function>
  Function* require(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name, true));
  }

 private:
  void* address_of(const char* name, bool required) const;

  std::unique_ptr<void, int (*)(void*)> handle_;
};

}  // namespace runner

// Declares a member that stands for a function of the member `library`. The vendor's macros apply first, so
// cuMemAlloc finds cuMemAlloc_v2.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RUNNER_IMPORT(function) RUNNER_IMPORT_EXPANDED(function)
#define RUNNER_IMPORT_EXPANDED(function) \
  std::add_pointer_t<decltype(::function)> function = library.require<decltype(::function)>(#function)
// NOLINTEND(bugprone-macro-parentheses)

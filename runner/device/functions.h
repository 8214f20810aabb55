// The `call` steps of one case, on either device.
#pragma once

#include <functional>
#include <map>

#include "base/library.h"
#include "compile/unit.h"
#include "device/operations.h"

namespace runner {

class Functions {
 public:
  // Loads a private copy of the library the first time that one of its functions is wanted.
  std::function<void()> prepare(const Call& call, const Artifact& library, void* stream);

 private:
  std::map<size_t, Library> libraries_;
};

}  // namespace runner

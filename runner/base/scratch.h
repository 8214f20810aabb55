#pragma once

#include <optional>

#include "base/files.h"

namespace runner {

// A temporary folder in the cache, for what may be large. A process that is killed cannot remove its own, so
// making one also removes those whose owners are gone.
class ScratchFolder {
 public:
  ScratchFolder();

  fs::path path() const { return folder_->path() / "files"; }

 private:
  std::optional<TemporaryFolder> folder_;
  Descriptor owned_;  // closed first, or a network file system would keep the folder for its sake
};

}  // namespace runner

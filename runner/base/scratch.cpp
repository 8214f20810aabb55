#include "base/scratch.h"

#include <fcntl.h>
#include <sys/file.h>

#include "base/process.h"

namespace runner {
namespace {

// No descriptor where the lock cannot be had.
Descriptor lock_folder(const fs::path& folder, int options = 0) {
  Descriptor file(::open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  return ::flock(file.get(), LOCK_EX | options) == 0 ? std::move(file) : Descriptor();
}

}  // namespace

ScratchFolder::ScratchFolder() {
  // Some network file systems keep each machine's locks to itself.
  const fs::path parent = cache_folder() / "scratch" / system_names().nodename;
  fs::create_directories(parent);
  const Descriptor alone = lock_folder(parent);  // a new folder has no owner for a moment
  std::error_code gone;
  for (const fs::path& folder : fs::directory_iterator(parent, gone)) {
    if (lock_folder(folder, LOCK_NB).get() >= 0) fs::remove_all(folder, gone);
  }
  owned_ = lock_folder(folder_.emplace(parent).path());
}

}  // namespace runner

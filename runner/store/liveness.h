// Which runs have a live process. That process locks one byte of the database file, outside the range that
// SQLite locks, and the operating system lets go of it however the process ends. For readers that have only
// SQL it also renews the run's heartbeat.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <thread>

#include "base/files.h"

namespace runner {

// Hazard: closing any descriptor of a file drops all of the process's SQLite locks on it. So this must not be
// destroyed while any connection of the process, other than a heartbeat's, has a transaction on the file.
class Liveness {
 public:
  Liveness(Descriptor file, const fs::path& path) : file_(std::move(file)), path_(fs::absolute(path)) {}
  ~Liveness();

  bool is_live(int64_t run) const;

  // Only within a write transaction, which keeps two processes from claiming one run.
  void claim(int64_t run);
  void release(int64_t run);

  int descriptor() const { return file_.get(); }

 private:
  Descriptor file_;
  fs::path path_;
  std::map<int64_t, std::jthread> heartbeats_;
};

}  // namespace runner

// Compiled units on disk, one file each. An entry is found by its unit, its source's content and the
// toolchain, and is used only while every header that the compiler read is unchanged. Entries appear by
// rename and carry a checksum, so runs can share the folder without locks.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "base/files.h"
#include "compile/unit.h"

namespace runner {

// For any number of threads.
class CompileCache {
 public:
  static constexpr uintmax_t kMostBytes = uintmax_t{1} << 30;

  explicit CompileCache(fs::path folder) : folder_(std::move(folder)) {}

  std::optional<Artifact> find(const Unit& unit);
  void keep(const Unit& unit, const Artifact& artifact);

  // Removes the entries used longest ago, down to `most_bytes`.
  void trim(uintmax_t most_bytes = kMostBytes) const;

 private:
  fs::path entry_of(const Unit& unit);
  std::string current_hash(const std::string& path);

  fs::path folder_;
  std::mutex mutex_;
  std::map<Unit::Kind, std::string> toolchains_;
  std::map<std::string, std::string> hashes_;
};

}  // namespace runner

#pragma once

#include <filesystem>
#include <memory>

namespace runner {

// An open results database, for one thread at a time. A file that is not ours, or is from a newer version,
// is an InputError and stays unchanged.
class Database {
 public:
  enum class Mode {
    kRead,    // must exist
    kWrite,   // must exist
    kCreate,  // made, with its folder, where it does not exist
  };

  Database(const std::filesystem::path& path, Mode mode);
  ~Database();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace runner

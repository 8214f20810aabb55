// One file with a rollback journal, since SQLite's WAL mode is unsafe on a network file system. Readers and
// writers therefore take turns, and each waits for as long as it takes.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "store/schema.h"

namespace SQLite {
class Statement;
}

namespace runner {

class Liveness;

// An open results database, for one thread at a time. A file that is not ours, or is from a newer version,
// is an InputError and stays unchanged. Two objects for one file belong to one thread (see liveness.h).
class Database {
 public:
  enum class Mode {
    kRead,     // must exist; records that a run has died, where that needs no waiting
    kWrite,    // must exist
    kCreate,   // made, with its folder, where it does not exist
    kInspect,  // must exist, and is never changed
  };

  Database(const std::filesystem::path& path, Mode mode, const Schema& schema = current_schema());
  ~Database();

  const std::filesystem::path& path() const;

  // `work` is one transaction, or a part of the one that is open. SQLite's errors come out as ours,
  // naming this file.
  void read(const std::function<void()>& work);
  void write(const std::function<void()>& work);

  // The rest is for store/ alone.
  SQLite::Database& connection();
  Liveness& liveness();
  // Compiled once. It is reset by the next call with the same text, and at the transaction's end.
  SQLite::Statement& prepared(std::string_view sql);

 private:
  void transact(const char* begin, const std::function<void()>& work);
  void bring_up_to_date(Mode mode, const Schema& schema);
  void record_deaths(Mode mode);

  struct State;
  std::unique_ptr<State> state_;
};

// Throws what opening `path` to store a run would, and makes nothing.
void check_usable(const std::filesystem::path& path);

}  // namespace runner

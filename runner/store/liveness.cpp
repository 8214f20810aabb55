#include "store/liveness.h"

#include <SQLiteCpp/Database.h>
#include <fcntl.h>

#include <condition_variable>
#include <mutex>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace runner {
namespace {

constexpr std::chrono::seconds kBeat{10};  // the `runs` view gives up after three

// Keeps a descriptor from being closed during a heartbeat's transaction. Like the locks that it protects, it
// belongs to the whole process.
std::mutex& closing() {
  static std::mutex mutex;
  return mutex;
}

struct flock byte_of(int64_t run, short type) {
  constexpr off_t kPastSqliteLocks = 0x40001000;
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = kPastSqliteLocks + run, .l_len = 1};
}

void beat(const fs::path& path, int64_t run) {
  constexpr int kPatienceMs = 200;
  const std::scoped_lock guard(closing());
  try {
    SQLite::Database(path.string(), SQLite::OPEN_READWRITE, kPatienceMs)
        .exec(text("UPDATE run_records SET heartbeat = strftime('%s', 'now') WHERE run_id = {}", run));
  } catch (const SQLite::Exception& error) {
    log::debug(text("missed a heartbeat: {}", error.what()));
  }
}

void keep_beating(const std::stop_token& stop, const fs::path& path, int64_t run) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  while (!sleeper.wait_for(lock, stop, kBeat, [&] { return stop.stop_requested(); })) beat(path, run);
}

}  // namespace

Liveness::~Liveness() {
  heartbeats_.clear();
  const std::scoped_lock guard(closing());
  file_ = Descriptor();
}

bool Liveness::is_live(int64_t run) const {
  if (heartbeats_.contains(run)) return true;
  struct flock lock = byte_of(run, F_WRLCK);
  return ::fcntl(file_.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void Liveness::claim(int64_t run) {
  const struct flock lock = byte_of(run, F_RDLCK);
  if (::fcntl(file_.get(), F_OFD_SETLK, &lock) != 0) throw system_failure("cannot lock " + path_.string());
  heartbeats_.try_emplace(run, keep_beating, path_, run);
}

void Liveness::release(int64_t run) {
  heartbeats_.erase(run);
  const struct flock lock = byte_of(run, F_UNLCK);
  ::fcntl(file_.get(), F_OFD_SETLK, &lock);
}

}  // namespace runner

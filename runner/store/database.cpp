#include "store/database.h"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>
#include <sqlite3.h>

#include <cstring>

#include "base/error.h"
#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "store/liveness.h"

namespace runner {

struct Waiting {
  fs::path path;
  bool patient = true;
  bool announced = false;
  std::chrono::steady_clock::time_point since;
};

namespace {

using Mode = Database::Mode;

// SQLite's busy handler. Short waits are silent and outlast Ctrl-C, so that an interrupted run can still
// store its last cases beside other writers.
int keep_waiting(void* context, int attempts) {
  constexpr std::chrono::seconds kShort{2};
  Waiting& waiting = *static_cast<Waiting*>(context);
  if (!waiting.patient) return 0;
  const auto now = std::chrono::steady_clock::now();
  if (attempts == 0) waiting.since = now;
  if (now - waiting.since > kShort) {
    if (!std::exchange(waiting.announced, true)) {
      log::info(text("waiting for another process to let go of {}", waiting.path.string()));
    }
    try {
      throw_if_interrupted();
    } catch (const Interrupted&) {
      return 0;  // no exception may pass through SQLite; `explain` throws it again
    }
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(std::min(attempts + 1, 10)));
  return 1;
}

[[noreturn]] void explain(const SQLite::Exception& error, const fs::path& path) {
  const int code = error.getErrorCode();
  if (code == SQLITE_BUSY) throw_if_interrupted();
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    throw InputError(text("{} is damaged: {}", path.string(), error.what()),
                     "restore it from a copy, or salvage it with the sqlite3 shell's .recover");
  }
  throw MachineError(text("{}: {}", path.string(), error.what()));
}

InputError no_database(const fs::path& path) {
  return InputError(text("there is no database at {}", path.string()),
                    "run an experiment first, or name the file with --db");
}

Descriptor open_file(const fs::path& path, Mode mode) {
  std::error_code ignored;  // open() gives the reason
  if (fs::exists(path, ignored) && !fs::is_regular_file(path)) {
    throw InputError(text("{} is not a file, so it cannot be a database", path.string()));
  }
  const bool create = mode == Mode::kCreate;
  if (create) fs::create_directories(path.parent_path(), ignored);
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | (create ? O_CREAT : 0), 0666));
  if (file.get() >= 0) return file;
  if (!create && errno == ENOENT) throw no_database(path);
  throw InputError(text("cannot open {}: {}", path.string(), std::strerror(errno)));
}

// Puts a view with the exact status in front of the schema's `runs`.
void shadow_runs(SQLite::Database& connection, Liveness& liveness) {
  connection.createFunction(
      "is_live", 1, false, &liveness, [](sqlite3_context* call, int, sqlite3_value** run) {
        const auto& asked = *static_cast<Liveness*>(sqlite3_user_data(call));
        sqlite3_result_int(call, static_cast<int>(asked.is_live(sqlite3_value_int64(*run))));
      });
  const SQLite::Statement all(connection, "SELECT * FROM main.runs");
  std::vector<std::string> columns(all.getColumnCount());
  for (int i = 0; i < all.getColumnCount(); ++i) columns[i] = all.getColumnName(i);
  std::ranges::replace(columns, std::string("status"),
                       "(SELECT iif(state = 'running' AND NOT is_live(run_id), 'interrupted', state) "
                       " FROM run_records WHERE run_id = run.run_id) AS status");
  connection.exec(text("CREATE TEMP VIEW runs AS SELECT {} FROM main.runs AS run", join(columns, ", ")));
}

}  // namespace

// In the order in which they must be made.
struct Database::State {
  State(const fs::path& path, Mode mode) : waiting{path}, liveness(open_file(path, mode), path) {}

  Waiting waiting;
  Liveness liveness;
  std::unique_ptr<SQLite::Database> connection;
  std::map<std::string, SQLite::Statement, std::less<>> statements;
};

Database::Database(const fs::path& path, Mode mode, const Schema& schema)
    : state_(std::make_unique<State>(path, mode)) {
  check_header(liveness().descriptor(), path, schema);
  try {
    // Readers too open for writing, or they could not roll back what a killed writer left half done.
    // An absolute name is never taken for a URI or for ":memory:".
    state_->connection = std::make_unique<SQLite::Database>(fs::absolute(path).string(),
                                                            SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX);
    sqlite3_busy_handler(connection().getHandle(), keep_waiting, &state_->waiting);
    bring_up_to_date(mode, schema);
    connection().exec("PRAGMA temp_store = MEMORY");
    shadow_runs(connection(), liveness());
  } catch (const SQLite::Exception& error) {
    explain(error, path);
  }
  if (mode != Mode::kInspect) record_deaths(mode);
}

Database::~Database() = default;

void check_usable(const fs::path& path) {
  if (fs::exists(path) && !fs::is_empty(path)) const Database opened(path, Mode::kInspect);
}

void Database::bring_up_to_date(Mode mode, const Schema& schema) {
  const size_t version = version_of(connection(), path(), schema);
  if (version == schema.size()) return;
  if (version == 0 && mode != Mode::kCreate) throw no_database(path());
  if (mode == Mode::kRead || mode == Mode::kInspect) {
    // Looking at a file must not lock its owner's older runner out of it, so a nameless copy is migrated.
    auto copy = std::make_unique<SQLite::Database>("", SQLite::OPEN_READWRITE);
    SQLite::Backup(*copy, connection()).executeStep();
    state_->connection = std::move(copy);
  }
  write([&] { migrate(connection(), version_of(connection(), path(), schema), schema); });
}

// Only other tools need this: it spares them the wait for the heartbeat to run out.
void Database::record_deaths(Mode mode) {
  const std::string dead = "WHERE state = 'running' AND NOT is_live(run_id)";
  bool any = false;
  read([&] { any = prepared("SELECT 1 FROM run_records " + dead).executeStep(); });
  if (!any) return;
  state_->waiting.patient = mode != Mode::kRead;
  try {
    write([&] { connection().exec("UPDATE run_records SET state = 'interrupted' " + dead); });
  } catch (const MachineError& error) {
    log::debug(text("cannot record that a run has died: {}", error.what()));
  }
  state_->waiting.patient = true;
}

const fs::path& Database::path() const { return state_->waiting.path; }
SQLite::Database& Database::connection() { return *state_->connection; }
Liveness& Database::liveness() { return state_->liveness; }

SQLite::Statement& Database::prepared(std::string_view sql) {
  auto found = state_->statements.find(sql);
  if (found == state_->statements.end()) {
    found = state_->statements.try_emplace(std::string(sql), connection(), std::string(sql)).first;
  }
  found->second.tryReset();
  return found->second;
}

void Database::read(const std::function<void()>& work) { transact("BEGIN", work); }

// The lock is taken at once: SQLite does not wait on behalf of a transaction that has already read.
void Database::write(const std::function<void()>& work) { transact("BEGIN IMMEDIATE", work); }

void Database::transact(const char* begin, const std::function<void()>& work) {
  const bool outermost = sqlite3_get_autocommit(connection().getHandle()) != 0;
  const auto reset_statements = [&] {
    for (auto& [sql, statement] : state_->statements) statement.tryReset();
  };
  const auto roll_back = [&] {
    if (!outermost) return;
    reset_statements();
    connection().tryExec("ROLLBACK");
  };
  try {
    if (!outermost) return work();
    connection().exec(begin);
    work();
    reset_statements();
    connection().exec("COMMIT");
  } catch (const SQLite::Exception& error) {
    roll_back();
    explain(error, path());
  } catch (...) {
    roll_back();
    throw;
  }
}

}  // namespace runner

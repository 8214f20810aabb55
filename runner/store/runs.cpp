#include <algorithm>
#include <random>
#include <set>

#include "base/error.h"
#include "store/liveness.h"
#include "store/sql.h"
#include "store/store.h"
#include "store/tables.h"

namespace runner {
namespace {

// What `runs` and `run_records` have in common.
struct RunRow {
  RunRecord run;

  void columns(auto&& visit) {
    visit("uuid", run.uuid);
    visit("experiment", run.experiment);
    visit("description", run.description);
    visit("kernel", run.kernel);
    visit("tag", run.tag);
    visit("started_at", run.started_at);
    visit("finished_at", run.finished_at);
    visit("host", run.host);
    visit("cpu", run.cpu);
    visit("os", run.os);
    visit("runner_version", run.runner_version);
    visit("runner_commit", run.runner_commit);
    visit("seed", run.seed);
    visit("experiment_file", run.experiment_file);
    visit("planned_cases", run.planned_cases);
    visit("recipe", run.recipe);
  }
};

std::string random_uuid() {
  std::random_device random;
  return text("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", random(), random() & 0xFFFFU, random() & 0xFFFU,
              (random() & 0x3FFFU) | 0x8000U, random() & 0xFFFFU, random());
}

std::string now(Database& database) {
  return *sql::value<std::string>(database, "SELECT strftime('%Y-%m-%dT%H:%M:%fZ', 'now')");
}

template <class... Values>
std::vector<RunRecord> select_runs(Database& database, std::string_view rest, const Values&... values) {
  std::vector<RunRecord> runs;
  database.read([&] {
    sql::Statement& rows = sql::with(
        database, text("SELECT run_id, status, rerun_of, {} FROM runs {}", sql::name_list<RunRow>(), rest),
        values...);
    while (rows.executeStep()) {
      RunRecord& run = runs.emplace_back(sql::take_row<RunRow>(rows, 3).run);
      run.id = rows.getColumn(0).getInt64();
      run.status = static_cast<RunStatus>(std::ranges::find(kRunStatusNames, rows.getColumn(1).getString()) -
                                          kRunStatusNames.begin());
      sql::take(rows.getColumn(2), run.rerun_of);
    }
  });
  return runs;
}

// Runs `choose` and makes the run that it gives ours, in one transaction.
void claim_run(Database& database, const std::function<RunId()>& choose) {
  std::optional<RunId> run;
  try {
    database.write([&] {
      run = choose();
      sql::with(database,
                "UPDATE run_records SET state = 'running', finished_at = NULL, "
                "heartbeat = strftime('%s', 'now') WHERE run_id = ?",
                *run)
          .exec();
      database.liveness().claim(*run);
    });
  } catch (...) {
    if (run) database.liveness().release(*run);
    throw;
  }
}

}  // namespace

RunId insert_run(Database& database, const RunRecord& run, const std::optional<std::string>& rerun_of_uuid) {
  const std::string insert = text("INSERT INTO run_records (state, rerun_of_uuid, {}) VALUES (?, ?, {})",
                                  sql::name_list<RunRow>(), sql::placeholders<RunRow>());
  RunRow row{run};
  sql::bind_row(sql::with(database, insert, std::string(name_of(run.status)), rerun_of_uuid), 2, row).exec();
  return database.connection().getLastInsertRowid();
}

std::optional<std::string> original_of(Database& database, RunId run) {
  return sql::value<std::string>(database, "SELECT rerun_of_uuid FROM run_records WHERE run_id = ?", run);
}

RunRecord begin_run(Database& database, RunRecord run, const FilesToArchive& files) {
  if (run.uuid.empty()) run.uuid = random_uuid();
  run.status = RunStatus::kRunning;
  run.finished_at.reset();
  claim_run(database, [&] {
    run.started_at = now(database);
    run.id = insert_run(
        database, run,
        sql::value<std::string>(database, "SELECT uuid FROM run_records WHERE run_id = ?", run.rerun_of));
    archive_files(database, run.id, files);
    return run.id;
  });
  return run;
}

void continue_run(Database& database, RunId run) {
  claim_run(database, [&] {
    const RunStatus status = find_run(database, std::to_string(run)).status;
    if (status == RunStatus::kComplete) {
      throw InputError(text("run {} is complete", run), text("to repeat it: runner rerun {}", run));
    }
    if (status == RunStatus::kRunning) {
      throw InputError(text("run {} is still running", run), "wait for its process, or stop it first");
    }
    return run;
  });
}

void end_run(Database& database, RunId run, RunStatus status) {
  database.write([&] {
    sql::with(database, "UPDATE run_records SET state = ?, finished_at = ? WHERE run_id = ?",
              std::string(name_of(status)), now(database), run)
        .exec();
  });
  database.liveness().release(run);
}

RunRecord find_run(Database& database, const std::string& name) {
  const std::vector<RunRecord> found =
      name == "last" ? select_runs(database, "ORDER BY run_id DESC LIMIT 1")
                     : select_runs(database,
                                   "WHERE CAST(run_id AS TEXT) = ?1 OR tag = ?1 OR uuid = ?1 ORDER BY "
                                   "CAST(run_id AS TEXT) = ?1 DESC, started_at DESC, run_id DESC LIMIT 1",
                                   name);
  if (!found.empty()) return found.front();

  const std::vector<RunRecord> runs = read_runs(database);
  if (runs.empty()) throw InputError(text("{} holds no runs", database.path().string()));
  std::set<std::string> names = {"last"};
  for (const RunRecord& run : runs) names.insert(run.tag.value_or("last"));
  const bool numbered = name.find_first_not_of("0123456789") == std::string::npos;
  throw InputError(text("there is no run '{}' in {}", name, database.path().string()),
                   numbered ? text("the last is run {}; see runner list runs", runs.back().id)
                            : suggest(name, {names.begin(), names.end()}));
}

bool lacks_original(Database& database, const RunRecord& run) {
  std::optional<std::string> original;
  database.read([&] { original = original_of(database, run.id); });
  return original && !run.rerun_of;
}

std::vector<RunRecord> read_runs(Database& database) { return select_runs(database, "ORDER BY run_id"); }

}  // namespace runner

#include "store/merge.h"

#include "base/error.h"
#include "base/files.h"
#include "store/sql.h"
#include "store/store.h"
#include "store/tables.h"

namespace runner {
namespace {

// The two databases' transactions nest in turn, so that an error names the file that it came from.
void merge_case(Database& source, int64_t revision, CaseRecord& record, Database& target, RunId run,
                Merged& merged) {
  const CaseId from = std::exchange(record.id, 0);
  target.write([&] {
    sql::Statement& known = sql::with(
        target, "SELECT case_id, revision FROM cases WHERE run_id = ? AND size_index = ? AND ordinal = ?",
        run, record.size_index, record.ordinal);
    if (known.executeStep()) {
      if (known.getColumn(1).getInt64() >= revision) return;
      record.id = known.getColumn(0).getInt64();
      delete_samples(target, record.id);
    }
    ++(record.id == 0 ? merged.cases : merged.updated);
    const CaseId to = put_case(target, run, revision, record);
    visit_samples(source, from, [&](std::span<const Sample> some) {
      target.write([&] { append_samples(target, to, some); });
    });
  });
}

void settle_status(Database& target, RunId id, const RunRecord& part, bool gained) {
  const RunRecord run = find_run(target, std::to_string(id));
  if (run.status == RunStatus::kRunning || (!gained && part.status != RunStatus::kComplete)) return;
  const bool whole = count_cases(target, id) >= run.planned_cases.value_or(0);
  const bool was_complete = run.status == RunStatus::kComplete;
  const bool complete = whole ? was_complete || part.status == RunStatus::kComplete : was_complete && !gained;
  if (complete == was_complete) return;
  sql::with(target, "UPDATE run_records SET state = ?, finished_at = ? WHERE run_id = ?",
            std::string(name_of(complete ? RunStatus::kComplete : RunStatus::kInterrupted)),
            std::max(run.finished_at, part.finished_at), id)
      .exec();
}

void merge_run(Database& source, RunRecord part, Database& target, Merged& merged) {
  const auto original = original_of(source, part.id);
  if (part.status == RunStatus::kRunning) part.status = RunStatus::kInterrupted;  // nothing runs the copy
  target.write([&] {
    const auto known = sql::value<RunId>(target, "SELECT run_id FROM run_records WHERE uuid = ?", part.uuid);
    const RunId run = known ? *known : insert_run(target, part, original);
    const int64_t cases_before = merged.cases;
    copy_archive(source, part.id, target, run);
    visit_stored_cases(source, part.id, [&](RunId, int64_t revision, CaseRecord& record) {
      merge_case(source, revision, record, target, run, merged);
    });
    if (known) {
      settle_status(target, run, part, merged.cases > cases_before);
    } else {
      ++merged.runs;
    }
  });
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent);
}

}  // namespace

Merged merge_databases(Database& target, std::span<const fs::path> sources) {
  Merged merged;
  // Not ATTACH: one transaction could take only ten files.
  target.write([&] {
    for (const fs::path& path : sources) {
      if (same_file(path, target.path())) continue;
      Database source(path, Database::Mode::kInspect);
      source.read([&] {
        for (const RunRecord& run : read_runs(source)) merge_run(source, run, target, merged);
      });
    }
  });
  return merged;
}

void export_database(Database& source, const RunRecord& run, const fs::path& path) {
  const auto in_use = [&] {
    return InputError(text("{} is a database that is in use for other results", path.string()),
                      "choose a new name, or add to it with runner merge");
  };
  if (same_file(path, source.path())) throw in_use();
  const bool existed = fs::exists(path);
  try {
    Database target(path, Database::Mode::kCreate);
    target.write([&] {
      if (sql::value<int>(target, "SELECT 1 FROM run_records WHERE uuid != ?", run.uuid)) throw in_use();
      Merged merged;
      source.read([&] { merge_run(source, find_run(source, std::to_string(run.id)), target, merged); });
    });
  } catch (...) {
    std::error_code ignored;
    if (!existed) fs::remove(path, ignored);
    throw;
  }
}

}  // namespace runner

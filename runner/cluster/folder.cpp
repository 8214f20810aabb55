#include "cluster/folder.h"

#include <algorithm>

#include "base/log.h"
#include "cluster/json_file.h"
#include "store/store.h"

namespace runner {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Submission, shards, devices, uses_slurm, sbatch_options, jobs)

namespace {

// A uuid may come from anyone's database, and must not lead to another folder.
std::optional<ShardFolder> folder_if_present(const fs::path& database, const std::string& uuid) {
  if (uuid.empty() || uuid.find_first_not_of("0123456789abcdef-") != std::string::npos) return std::nullopt;
  const ShardFolder folder = shard_folder(database, uuid);
  return fs::exists(folder.submission()) ? std::optional(folder) : std::nullopt;
}

RunRecord stored_run(const fs::path& database, const std::string& run) {
  Database opened(database, Database::Mode::kRead);
  return find_run(opened, run);
}

}  // namespace

fs::path ShardFolder::path() const { return fs::path(database.string() + "-shards") / uuid; }
fs::path ShardFolder::results(int shard) const { return path() / text("shard-{}.db", shard); }
fs::path ShardFolder::finished_mark(int shard) const { return path() / text("shard-{}.done", shard); }

ShardFolder shard_folder(const fs::path& database, const std::string& uuid) {
  return {fs::weakly_canonical(fs::absolute(database)), uuid};
}

std::optional<ShardFolder> find_shard_folder(const fs::path& database, const std::string& run) {
  if (auto folder = folder_if_present(database, run)) return folder;
  const RunRecord record = stored_run(database, run);
  return record.status == RunStatus::kComplete ? std::nullopt : folder_if_present(database, record.uuid);
}

std::optional<ShardFolder> unfinished_shard_folder(const fs::path& database, const std::string& run) {
  if (auto folder = find_shard_folder(database, run)) return folder;
  const RunRecord record = stored_run(database, run);
  if (record.status != RunStatus::kComplete) {
    throw InputError(text("run {} has no shards beside {}", record.id, database.string()),
                     text("`runner submit FILE --shards N` makes a run that has; `runner resume {}` finishes "
                          "this one here",
                          record.id));
  }
  log::info(text("run {} is complete; there is nothing to do", record.id));
  return std::nullopt;
}

void clear_away(const ShardFolder& folder) {
  std::error_code ignored;  // the run is complete, whatever stays behind
  fs::remove(folder.submission(), ignored);
  for (const auto& entry : fs::directory_iterator(folder.path(), ignored)) {
    const fs::path& path = entry.path();
    if (path == folder.program() ||
        std::ranges::contains(std::array{".db", ".db-journal", ".done", ".json", ".sh"}, path.extension()))
      fs::remove(path, ignored);
  }
  fs::remove(folder.path(), ignored);
  fs::remove(folder.path().parent_path(), ignored);
}

void make_once(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  if (fs::exists(path)) return;
  const TemporaryFolder beside(path.parent_path());
  const fs::path draft = beside.path() / "new";
  write(draft);
  // Unlike a rename, a link never replaces, and a network file system's server decides who came first.
  std::error_code error;
  fs::create_hard_link(draft, path, error);
  if (error && error != std::errc::file_exists)
    throw MachineError(text("cannot make {}: {}", path.string(), error.message()));
}

Submission read_submission(const ShardFolder& folder) {
  const auto submission = read_json_file<Submission>(folder.submission());
  if (submission.shards < 1 || submission.shards > kMostShards)
    throw InputError(
        text("{} is damaged: it has {} shards", folder.submission().string(), submission.shards));
  return submission;
}

void write_submission(const ShardFolder& folder, const Submission& submission) {
  replace_file(folder.submission(), nlohmann::json(submission).dump(2) + "\n");
}

}  // namespace runner

// The folder through which a run's shards work together. It lies beside the database, on the file system that
// all nodes see. Each file has one writer, so shards need no other way to talk.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace runner {

inline constexpr int kMostShards = 10'000;

struct ShardFolder {
  fs::path database;  // absolute; where the run is gathered
  std::string uuid;

  fs::path path() const;
  fs::path frozen() const { return path() / "run.db"; }  // the run and its archive, with no cases
  fs::path submission() const { return path() / "submission.json"; }
  fs::path allotment() const { return path() / "allotment.json"; }
  fs::path script() const { return path() / "job.sh"; }
  fs::path program() const { return path() / "runner"; }
  fs::path results(int shard) const;
  fs::path finished_mark(int shard) const;
};

ShardFolder shard_folder(const fs::path& database, const std::string& uuid);

// None where the run has no shards here: it never had any, or it is complete.
// By uuid this does not open the database, which a thousand tasks may otherwise do at once.
std::optional<ShardFolder> find_shard_folder(const fs::path& database, const std::string& run);

// For the commands that need shards. None where the run is complete; InputError where it never had any.
std::optional<ShardFolder> unfinished_shard_folder(const fs::path& database, const std::string& run);

// Removes all but the logs.
void clear_away(const ShardFolder& folder);

// Makes `path` whole, with what `write` puts at the place that it is given, unless it exists. Of several
// processes on any machines, the first one wins.
void make_once(const fs::path& path, const std::function<void(const fs::path&)>& write);

struct Submission {
  int shards = 1;
  std::string devices;  // --device
  bool uses_slurm = true;
  std::vector<std::string> sbatch_options;
  std::vector<std::string> jobs;  // the latest, as `sbatch --parsable` names them
};

Submission read_submission(const ShardFolder& folder);
void write_submission(const ShardFolder& folder, const Submission& submission);

}  // namespace runner

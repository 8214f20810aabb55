// Runs are told apart by uuid, and a run's cases by size_index and ordinal. So a run may arrive in parts, in
// any order and more than once.
#pragma once

#include <filesystem>
#include <span>

#include "store/database.h"
#include "store/records.h"

namespace runner {

struct Merged {
  int64_t runs = 0, cases = 0;  // added
  int64_t updated = 0;          // cases replaced by a later state of themselves
};

// Adds all that `sources` hold, or nothing. They stay unchanged.
// A run that gains cases is complete once a part says so and it has its `planned_cases`, if it knows them.
Merged merge_databases(Database& target, std::span<const std::filesystem::path> sources);

// Makes a database with that run alone. InputError where `path` holds anything but a part of the same run,
// which is added to.
void export_database(Database& source, const RunRecord& run, const std::filesystem::path& path);

}  // namespace runner

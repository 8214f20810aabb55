// A stored run in other tools' formats. Each is written as it is read, so memory does not grow with samples.
#pragma once

#include <filesystem>
#include <iosfwd>

#include "store/database.h"
#include "store/records.h"

namespace runner {

void export_csv(std::ostream& out, Database& database, const RunRecord& run);
void export_json(std::ostream& out, Database& database, const RunRecord& run);
void export_gbench(std::ostream& out, Database& database, const RunRecord& run);
void export_t4(std::ostream& out, Database& database, const RunRecord& run);

// The user's files keep their places relative to each other; built-in ones go below builtin/. No file that is
// there already is changed. Gives the experiment file's place.
std::filesystem::path export_files(Database& database, const RunRecord& run,
                                   const std::filesystem::path& folder);

}  // namespace runner

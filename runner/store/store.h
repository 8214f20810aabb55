// What a run needs of the database. Every function here is one transaction.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "store/database.h"
#include "store/records.h"

namespace runner {

// By name in the archive: an absolute path for a user's file, "kernels/..." for a built-in one.
using FilesToArchive = std::map<std::string, std::filesystem::path>;

// Fills in the id, the start time and a missing uuid, and archives `files`.
// The run shows as `running` until end_run, and only while `database` stays open in a live process.
RunRecord begin_run(Database& database, RunRecord run, const FilesToArchive& files);

// Makes an interrupted run `running` again. InputError where it is complete or another process is running it.
void continue_run(Database& database, RunId run);
void end_run(Database& database, RunId run, RunStatus status);

// Names that the run has archived already are left as they are.
void archive_files(Database& database, RunId run, const FilesToArchive& files);

// Gives each new case its id.
void write_cases(Database& database, RunId run, std::span<CaseWrite> cases);

// `name` is a number, a tag (its newest run), a uuid or "last". InputError where there is no such run.
RunRecord find_run(Database& database, const std::string& name);
// Whether the run is a rerun of one that is not in this database, so that its `rerun_of` is empty.
bool lacks_original(Database& database, const RunRecord& run);
std::vector<CaseRecord> read_cases(Database& database, RunId run);  // by size_index, then ordinal
std::pair<RunId, CaseRecord> read_case(Database& database, CaseId id);
std::vector<Sample> read_samples(Database& database, CaseId id);
std::vector<RunRecord> read_runs(Database& database);  // by number
int64_t count_cases(Database& database, RunId run);

// As read_cases and read_samples, in memory that does not grow: one case, or some samples, at a time.
void visit_cases(Database& database, RunId run, const std::function<void(const CaseRecord&)>& visit);
void visit_samples(Database& database, CaseId id, const std::function<void(std::span<const Sample>)>& visit);

// The content hash (base/hash.h) of each archived file, by name.
std::map<std::string, std::string> archived_hashes(Database& database, RunId run);

// Writes each archived file to folder/name (an absolute name without its first slash), checking its hash.
void unpack_archive(Database& database, RunId run, const std::filesystem::path& folder);

// Writes the content with `hash` to folder/name. InputError where it is damaged, or where the name or a
// symbolic link would lead out of the folder.
void unpack_file(Database& database, const std::string& hash, const std::filesystem::path& folder,
                 const std::filesystem::path& name);

}  // namespace runner

// What writing a run and merging one have in common. For store/ alone, within a transaction.
#pragma once

#include <functional>
#include <span>

#include "store/database.h"
#include "store/records.h"

namespace runner {

RunId insert_run(Database& database, const RunRecord& run, const std::optional<std::string>& rerun_of_uuid);

// The uuid of the run that this one repeats, whether or not that is in the database.
std::optional<std::string> original_of(Database& database, RunId run);

// Names that the run `to` has already are left as they are.
void copy_archive(Database& source, RunId from, Database& target, RunId to);

// Adds the case, or replaces the one with its id.
CaseId put_case(Database& database, RunId run, int64_t revision, const CaseRecord& record);
void append_samples(Database& database, CaseId id, std::span<const Sample> samples);
void delete_samples(Database& database, CaseId id);

using StoredCaseVisitor = std::function<void(RunId run, int64_t revision, CaseRecord& record)>;
void visit_stored_cases(Database& database, RunId run, const StoredCaseVisitor& visit);

}  // namespace runner

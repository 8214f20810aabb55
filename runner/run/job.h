// What to run. A fresh run, a rerun, a resumed run and a shard differ only in how their Job is made.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/scratch.h"
#include "experiment/experiment.h"
#include "store/records.h"

namespace runner {

// With the archived files, this is all that it takes to make a run again. It is stored as JSON.
struct Recipe {
  std::vector<std::string> overrides;          // --set, then every default that the run used
  std::string devices = "auto";                // --device
  std::string arch;                            // --arch, or empty
  std::vector<std::string> models, compilers;  // that the run began with
};

std::string json_of(const Recipe& recipe);

struct Job {
  fs::path database;
  std::shared_ptr<ScratchFolder> unpacked;      // holds an archived experiment's files
  std::map<std::string, std::string> archived;  // their hashes, by name
  Experiment experiment;
  Recipe recipe;
  RunRecord run;                                  // has an id where the run is stored already
  std::optional<std::vector<CaseRecord>> replay;  // the cases to repeat, in place of the experiment's sweep
  std::vector<CaseRecord> done;
  bool is_shard = false;      // it holds a part of the run, and so never completes it
  bool shares_sizes = false;  // with other shards, so that finalists must wait until all are gathered
};

Job fresh_job(const fs::path& database, const fs::path& file, const std::vector<std::string>& overrides);

// `run` is a number, a tag or "last".
Job rerun_job(const fs::path& database, const std::string& run);
Job resume_job(const fs::path& database, const std::string& run);

// Throws MachineError where a compiler has read another file than the job's archive holds under that name, as
// it does for an absolute #include. `dependencies` are an Artifact's.
void hold_to_archive(const Job& job, const std::map<std::string, std::string>& dependencies);

// A rerun of that one case.
Job case_job(const fs::path& database, CaseId id);

}  // namespace runner

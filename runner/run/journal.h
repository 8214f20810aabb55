// A run's way to the database, for any number of threads. It keeps the archive true to what really ran.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>

#include "compile/unit.h"
#include "run/job.h"
#include "store/store.h"

namespace runner {

// The files that an experiment names, the headers that its sources may include and the libraries that they
// link, and those that a compiler has read.
FilesToArchive files_of(const Experiment& experiment, const std::vector<std::string>& compiled = {});

class Journal {
 public:
  // Refuses a database that is not ours, and stores nothing yet.
  explicit Journal(Job& job);
  // A run that began and did not complete is marked as interrupted.
  ~Journal();

  void begin();  // once is enough, and more often does no harm
  bool has_begun();
  void complete();

  // Archives headers that only the compiler knew of. Throws MachineError where a file was edited after the
  // run began.
  void note(std::span<const Artifact> artifacts);
  void write(std::span<CaseWrite> cases);
  std::vector<Sample> samples_of(CaseId id);

 private:
  [[noreturn]] void refuse_edited(const std::string& name) const;

  std::mutex mutex_;
  Job& job_;
  std::optional<Database> database_;
  bool running_ = false;
  std::map<std::string, std::string> hashes_;
  std::set<std::map<std::string, std::string>> noted_;  // dependencies, which most cases of a sweep share
  std::map<fs::path, fs::file_time_type> data_files_;
};

}  // namespace runner

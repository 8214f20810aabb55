#include "run/journal.h"

#include <algorithm>
#include <thread>

#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "compile/includes.h"

namespace runner {
namespace {

// Workers read these again at each size.
std::vector<fs::path> data_files_of(const Kernel& kernel) {
  std::vector<fs::path> files;
  const auto add = [&](const std::vector<BufferSpec>& buffers) {
    for (const BufferSpec& buffer : buffers) {
      if (const auto* init = std::get_if<FileSpec>(&buffer.init)) files.emplace_back(init->file.path);
      if (buffer.expect) files.emplace_back(buffer.expect->file.path);
    }
  };
  add(kernel.buffers);
  for (const Variant& variant : kernel.variants) add(variant.buffers);
  return files;
}

// A scheduler stops a job by signalling each of its processes, in any order. A worker or a compiler that went
// first looks like a failed case, which would be stored for good and never measured again.
void wait_for_own_signal(std::span<const CaseWrite> cases) {
  const bool suspect = std::ranges::any_of(cases, [](const CaseWrite& write) {
    return write.record.status == Status::kFault || write.record.status == Status::kCompileError;
  });
  if (!suspect) return;
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  throw_if_interrupted();
}

}  // namespace

FilesToArchive files_of(const Experiment& experiment, const std::vector<std::string>& compiled) {
  std::set<std::vector<std::string>> option_sets = {{}};
  for (const Variant& variant : experiment.kernel.variants) option_sets.insert(variant.options);
  std::set<fs::path> paths = *experiment.roots.named_files;
  for (const Variant& variant : experiment.kernel.variants)
    paths.merge(files_linked_by(variant.options, variant.libraries));
  paths.insert(compiled.begin(), compiled.end());
  for (const fs::path& file : *experiment.roots.named_files) {
    if (!std::ranges::contains(std::array{".cu", ".cuh", ".cpp", ".cc", ".cxx", ".c", ".h", ".hpp"},
                               file.extension()))
      continue;
    for (const auto& options : option_sets) paths.merge(files_included_by(file, options));
  }
  FilesToArchive files;
  for (const fs::path& path : paths) {
    if (experiment.roots.named_files->contains(path) || !is_system_path(path))
      files[archive_name(experiment.roots, path)] = path;
  }
  return files;
}

Journal::Journal(Job& job) : job_(job) {
  check_usable(job.database);
  for (const fs::path& file : data_files_of(job.experiment.kernel))
    data_files_[file] = fs::last_write_time(file);
}

Journal::~Journal() {
  if (!running_) return;
  try {
    end_run(*database_, job_.run.id, RunStatus::kInterrupted);
  } catch (const std::exception& error) {
    log::debug(error.what());  // it shows as interrupted all the same once this process is gone
  }
  if (!job_.is_shard)
    log::info(text("run {0} is not complete; `runner resume {0}` finishes it", job_.run.id));
}

void Journal::begin() {
  const std::lock_guard lock(mutex_);
  if (running_) return;
  database_.emplace(job_.database, Database::Mode::kCreate);
  if (job_.run.id != 0) {
    continue_run(*database_, job_.run.id);
  } else {
    job_.run.recipe = json_of(job_.recipe);
    job_.run = begin_run(*database_, job_.run, files_of(job_.experiment));
  }
  running_ = true;
  hashes_ = archived_hashes(*database_, job_.run.id);
}

bool Journal::has_begun() {
  const std::lock_guard lock(mutex_);
  return running_;
}

void Journal::complete() {
  begin();
  // Merging a part that calls itself complete would complete the whole run.
  end_run(*database_, job_.run.id, job_.is_shard ? RunStatus::kInterrupted : RunStatus::kComplete);
  running_ = false;
}

void Journal::refuse_edited(const std::string& name) const {
  throw MachineError(
      text("{} changed during the run, and the results would no longer match its archive", name));
}

void Journal::note(std::span<const Artifact> artifacts) {
  const std::lock_guard lock(mutex_);
  for (const Artifact& artifact : artifacts) {
    if (noted_.contains(artifact.dependencies)) continue;
    hold_to_archive(job_, artifact.dependencies);
    for (const auto& [path, hash] : artifact.dependencies) {
      if (is_system_path(path)) continue;
      const std::string name = archive_name(job_.experiment.roots, path);
      if (!hashes_.contains(name)) {
        archive_files(*database_, job_.run.id, {{name, path}});
        hashes_ = archived_hashes(*database_, job_.run.id);
      }
      if (hashes_.at(name) != hash) refuse_edited(name);
    }
    noted_.insert(artifact.dependencies);
  }
}

void Journal::write(std::span<CaseWrite> cases) {
  wait_for_own_signal(cases);
  const std::lock_guard lock(mutex_);
  for (const auto& [file, time] : data_files_) {
    std::error_code gone;
    if (fs::last_write_time(file, gone) != time && !gone) refuse_edited(file);
  }
  write_cases(*database_, job_.run.id, cases);
}

std::vector<Sample> Journal::samples_of(CaseId id) {
  const std::lock_guard lock(mutex_);
  return read_samples(*database_, id);
}

}  // namespace runner

#include <iostream>
#include <set>

#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "cluster/census.h"
#include "cluster/steps.h"
#include "run/conduct.h"
#include "store/merge.h"
#include "store/store.h"

namespace runner {
namespace {

RunRecord merge_shards(const ShardFolder& folder, int shards) {
  std::vector<fs::path> parts = {folder.frozen()};
  for (int shard = 0; shard < shards; ++shard) {
    if (fs::exists(folder.results(shard))) parts.push_back(folder.results(shard));
  }
  Database database(folder.database, Database::Mode::kCreate);
  merge_databases(database, parts);
  return find_run(database, folder.uuid);
}

// What one process keeps the same by itself, and shards cannot.
void warn_of_differences(const std::vector<CaseRecord>& cases) {
  std::map<std::pair<std::string, int64_t>, std::set<std::string>> timers;
  std::map<std::string, std::set<std::string>> compilers;
  for (const CaseRecord& record : cases) {
    if (record.timer) timers[{record.device.name, record.size_index}].insert(*record.timer);
    if (record.compiler) compilers[record.variant].insert(*record.compiler);
  }
  const auto mixed = std::ranges::count_if(timers, [](const auto& size) { return size.second.size() > 1; });
  if (mixed > 0)
    log::warn(
        text("at {} the cases have different timers; set 'timer' to choose one", plural(mixed, "size")));
  for (const auto& [variant, used] : compilers) {
    if (used.size() > 1)
      log::warn(text("'{}' was compiled by {}", variant, join({used.begin(), used.end()}, " and by ")));
  }
}

// Measures whatever is missing, settles finalists and saves outputs.
int conclude_on_device(const ShardFolder& folder, Job& job, const std::optional<std::string>& devices) {
  const Submission submission = read_submission(folder);
  job.recipe.devices = devices.value_or(submission.devices);
  return conduct(job, [&](std::vector<Group>& groups) {
    job.recipe.models = agree_on_allotment(folder, groups, submission.shards).models;
  });
}

int conclude_without_device(const Job& job) {
  Database database(job.database, Database::Mode::kWrite);
  continue_run(database, job.run.id);  // refuses while another process has it
  end_run(database, job.run.id, RunStatus::kComplete);
  print_run(std::cout, find_run(database, job.run.uuid), job.done, Detail::kBrief);
  return sum_up(job.run.id, job.database, job.done);
}

}  // namespace

int gather(const ShardFolder& folder, const std::optional<std::string>& devices) {
  catch_interrupts();
  // First, so that a shard which counts as finished was finished when it was merged.
  const Census census = take_census(folder);
  const RunRecord run = merge_shards(folder, census.shards);
  const std::optional<Allotment> allotment = read_allotment(folder);
  if (!census.unfinished.empty() || !allotment) {
    print_census(std::cout, census);
    print_missing(std::cout, census, Detail::kBrief);
    log::info(text("run {0} is not complete; `runner resume {0}` finishes it", run.id));
    return kMachineCannot;
  }
  Job job = resume_job(folder.database, folder.uuid);
  warn_of_differences(job.done);
  const bool needs_device = allotment->splits_sizes || !job.experiment.saves.empty();
  const int status = needs_device ? conclude_on_device(folder, job, devices) : conclude_without_device(job);
  clear_away(folder);
  return status;
}

int finish_here(const ShardFolder& folder, const std::optional<std::string>& devices) {
  catch_interrupts();
  merge_shards(folder, read_submission(folder).shards);
  Job job = resume_job(folder.database, folder.uuid);
  warn_of_differences(job.done);
  const int status = conclude_on_device(folder, job, devices);
  clear_away(folder);
  return status;
}

}  // namespace runner

#include <set>

#include "base/log.h"
#include "base/text.h"
#include "cluster/allotment.h"
#include "cluster/steps.h"
#include "run/agenda.h"
#include "run/conduct.h"

namespace runner {
namespace {

void keep_only(const std::set<CaseKey>& owned, std::vector<Group>& groups) {
  std::vector<Group> kept;  // a Group cannot be assigned, so none can be erased
  for (Group& group : groups) {
    for (SizeAgenda& size : group.sizes)
      size.source.drop_if([&](const Case& chosen) { return !owned.contains({size.index, chosen.ordinal}); });
    std::erase_if(group.sizes, [](const SizeAgenda& size) {
      return size.source.waiting().empty() && size.records.empty();
    });
    if (!group.sizes.empty()) kept.push_back(std::move(group));
  }
  groups.swap(kept);
}

}  // namespace

int run_shard(const ShardFolder& folder, int shard, const std::optional<std::string>& devices) {
  const Submission submission = read_submission(folder);
  if (shard >= submission.shards) {
    throw InputError(text("there is no shard {}", shard),
                     text("this run's shards are 0 to {}", submission.shards - 1));
  }
  make_once(folder.results(shard), [&](const fs::path& draft) {
    // Left over, it would vouch for results that are gone.
    fs::remove(folder.finished_mark(shard));
    fs::copy_file(folder.frozen(), draft);
  });
  Job job = resume_job(folder.results(shard), folder.uuid);
  if (job.run.status == RunStatus::kRunning)
    throw InputError(text("shard {} is running already", shard), "wait for its process, or stop it first");
  job.is_shard = true;
  job.recipe.devices = devices.value_or(submission.devices);
  job.experiment.saves.clear();

  const int status = conduct(job, [&](std::vector<Group>& groups) {
    const Allotment allotment = agree_on_allotment(folder, groups, submission.shards);
    job.recipe.models = allotment.models;
    job.shares_sizes = allotment.splits_sizes;
    std::set<CaseKey> owned;
    for (const AllottedCase& allotted : allotment.cases) {
      if (allotted.shard == shard) owned.insert(allotted.key);
    }
    log::info(text("shard {} owns {} of {}, and has {} already", shard, owned.size(),
                   plural(std::ssize(allotment.cases), "case"), job.done.size()));
    keep_only(owned, groups);
  });
  replace_file(folder.finished_mark(shard), "");
  // Whether every case was skipped is a question for the whole run.
  return status == kFailed ? kFailed : kDone;
}

}  // namespace runner

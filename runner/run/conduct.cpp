#include "run/conduct.h"

#include <iostream>
#include <list>

#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "report/terminal.h"
#include "run/devices.h"
#include "run/preflight.h"
#include "run/tour.h"

namespace runner {
namespace {

// A kernel for the CPU alone runs even where the NVIDIA driver is broken.
std::vector<DeviceFacts> gpus_for(const Job& job, std::unique_ptr<Child>& worker) {
  const Experiment& experiment = job.experiment;
  const bool wanted = std::ranges::any_of(experiment.selections, [&](const Selection& selection) {
    return named(experiment.kernel.variants, selection.name)->device == DeviceKind::kCuda;
  });
  return wanted || job.recipe.devices != "auto" ? choose_gpus(job.recipe.devices, job.recipe.arch, worker)
                                                : std::vector<DeviceFacts>();
}

// Starts each group's workers, so that their contexts are made while the first compiles run.
std::vector<std::vector<Bench*>> set_up_benches(const std::vector<Group>& groups, CompilePool& compiles,
                                                std::unique_ptr<Child> worker, std::list<Bench>& owner) {
  const fs::path builtin = groups[0].devices[0].kind == DeviceKind::kCuda ? live_roots().builtin : fs::path();
  std::vector<std::vector<Bench*>> benches;
  for (const Group& group : groups) {
    benches.emplace_back();
    for (const DeviceFacts& device : group.devices) {
      benches.back().push_back(
          &owner.emplace_back(device, compiles, builtin, std::exchange(worker, nullptr)));
      if (&group == groups.data()) owner.back().take_turn();
    }
  }
  return benches;
}

// A resumed run must find the devices and compilers that it began with, or its figures would not belong
// together.
MachineError unlike_its_start(const Job& job, const std::string& what, const std::vector<std::string>& then,
                              const std::vector<std::string>& now) {
  return MachineError(
      text("run {0} began with the {1} {2}, and here it would use {3}; `runner rerun {0}` starts afresh",
           job.run.id, what, join(then, " and "), join(now, " and ")));
}

void hold_to_models(Job& job, const std::vector<std::string>& models) {
  if (job.run.id == 0 || job.recipe.models.empty()) job.recipe.models = models;
  if (job.recipe.models != models) throw unlike_its_start(job, "device", job.recipe.models, models);
}

// The cases that are left may need only some of them.
void hold_to_compilers(Job& job, const std::set<std::string>& needed) {
  const std::vector<std::string> compilers(needed.begin(), needed.end());
  if (job.run.id == 0 || job.recipe.compilers.empty()) job.recipe.compilers = compilers;
  if (!std::ranges::includes(job.recipe.compilers, compilers))
    throw unlike_its_start(job, "compiler", job.recipe.compilers, compilers);
}

std::optional<double> time_budget(const Job& job, const std::vector<Group>& groups) {
  if (!job.experiment.search.seconds || job.replay) return std::nullopt;
  double seconds = 0;
  for (const Group& group : groups)
    seconds += *job.experiment.search.seconds * static_cast<double>(group.sizes.size());
  return seconds;
}

int close_run(const Job& job, const std::vector<Group>& groups) {
  std::vector<CaseRecord> records;
  for (const Group& group : groups) {
    for (const SizeAgenda& size : group.sizes) records.append_range(size.records);
  }
  if (job.replay) {
    Database database(job.database, Database::Mode::kRead);
    print_rerun(std::cout, find_run(database, std::to_string(*job.run.rerun_of)), *job.replay, job.run,
                records);
  }
  return sum_up(job.run.id, job.database, records);
}

}  // namespace

int sum_up(RunId run, const fs::path& database, std::span<const CaseRecord> records) {
  const auto failed = std::ranges::count_if(records, is_failure, &CaseRecord::status);
  const auto skipped = std::ranges::count(records, Status::kSkipped, &CaseRecord::status);
  log::info(text("run {}: {}, {} verified, {} failed, {} skipped; stored in {}", run,
                 plural(std::ssize(records), "case"), std::ranges::count_if(records, &CaseRecord::verified),
                 failed, skipped, database.string()));
  return failed > 0 ? kFailed : skipped == std::ssize(records) ? kMachineCannot : kDone;
}

int conduct(Job& job, const std::function<void(std::vector<Group>&)>& narrow) {
  catch_interrupts();
  const QueueLimit queues(job.experiment);
  Ledger ledger;
  Journal journal(job);
  DataFiles files;
  std::unique_ptr<Child> worker;
  std::vector<Group> groups =
      ledger.book("start", [&] { return make_agenda(job, gpus_for(job, worker), files); });
  const std::vector<std::string> models = models_of(groups);
  if (narrow) narrow(groups);
  if (groups.empty()) return kDone;
  hold_to_models(job, models);

  CompilePool compiles(patience_of(job.experiment.sampling));
  std::list<Bench> all_benches;
  const auto benches = set_up_benches(groups, compiles, std::move(worker), all_benches);
  Progress progress(job.experiment.name, expected_cases(groups), time_budget(job, groups));
  const Preflight found = ledger.book("compile", [&] { return preflight(groups, compiles); });
  hold_to_compilers(job, found.compilers);
  hold_to_archive(job, found.dependencies);
  if (!job.experiment.search.seconds || job.replay) job.run.planned_cases = expected_cases(groups);

  Services services{compiles, journal, progress, ledger, !job.shares_sizes};
  for (size_t i = 0; i < groups.size(); ++i) {
    // A rerun must not overwrite what the first run saved.
    const auto saves = i == 0 && !job.replay ? std::span(job.experiment.saves) : std::span<SaveSpec>();
    tour(services, groups[i], benches[i], saves, [&](const SizeAgenda& size) {
      progress.clear();
      print_sizes(std::cout, job.run, size.records);
    });
  }
  ledger.book("store", [&] { journal.complete(); });
  progress.clear();
  const int status = close_run(job, groups);
  ledger.book("stop", [&] { all_benches.clear(); });
  log::debug(ledger.report());
  return status;
}

}  // namespace runner

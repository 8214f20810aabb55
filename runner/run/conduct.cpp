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

// Notes them for a new run. A resumed one must find the same again, or its figures would not belong together.
void hold_to(std::vector<std::string>& stored, const std::set<std::string>& now, const Job& job,
             const std::string& what) {
  const std::vector<std::string> found(now.begin(), now.end());
  if (job.run.id == 0 || stored.empty()) stored = found;
  if (!std::ranges::includes(stored, found)) {
    throw MachineError(
        text("run {0} began with the {1} {2}, and here it would use {3}; `runner rerun {0}` starts afresh",
             job.run.id, what, join(stored, " and "), join(found, " and ")));
  }
}

std::set<std::string> models_of(const std::vector<Group>& groups) {
  std::set<std::string> models;
  for (const Group& group : groups) models.insert(group.devices[0].name);
  return models;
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
    for (const SizeAgenda& size : group.sizes)
      records.insert(records.end(), size.records.begin(), size.records.end());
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
  Ledger ledger;
  Journal journal(job);
  DataFiles files;
  std::unique_ptr<Child> worker;
  std::vector<Group> groups =
      ledger.book("start", [&] { return make_agenda(job, gpus_for(job, worker), files); });
  if (narrow) narrow(groups);
  if (groups.empty()) return kDone;
  hold_to(job.recipe.models, models_of(groups), job, "device");

  CompilePool compiles(patience_of(job.experiment.sampling));
  std::list<Bench> all_benches;
  const auto benches = set_up_benches(groups, compiles, std::move(worker), all_benches);
  Progress progress(job.experiment.name, expected_cases(groups), time_budget(job, groups));
  hold_to(job.recipe.compilers, ledger.book("compile", [&] { return preflight(groups, compiles).compilers; }),
          job, "compiler");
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

#include "run/job.h"

#include <nlohmann/json.hpp>

#include "base/process.h"
#include "base/text.h"
#include "run/records.h"
#include "store/store.h"

namespace runner {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, overrides, devices, arch, models, compilers)

namespace {

// The stored run with its experiment as it was then.
Job unpack(Database& database, const RunRecord& run) {
  catch_interrupts();
  Job job{.database = database.path(),
          .unpacked = std::make_shared<ScratchFolder>(),
          .archived = archived_hashes(database, run.id),
          .run = run};
  try {
    job.recipe = nlohmann::json::parse(run.recipe);
  } catch (const nlohmann::json::exception& error) {
    throw InputError(text("the recipe of run {} is damaged: {}", run.id, error.what()));
  }
  const Roots roots{job.unpacked->path(), job.unpacked->path()};
  unpack_archive(database, run.id, roots.user);
  job.experiment = load_experiment(path_in(roots, run.experiment_file), job.recipe.overrides, roots);
  return job;
}

Job replaying(Database& database, const RunRecord& old, std::vector<CaseRecord> cases) {
  if (cases.empty())
    throw InputError(text("run {} has no finished case to repeat", old.id),
                     text("try `runner resume {}`", old.id));
  Job job = unpack(database, old);
  job.run = record_of(job.experiment);
  job.run.rerun_of = old.id;
  const bool on_cpu =
      std::ranges::all_of(cases, [](const CaseRecord& record) { return record.device.label == "cpu"; });
  job.recipe = {
      .overrides = job.recipe.overrides, .devices = on_cpu ? "cpu" : "auto", .arch = job.recipe.arch};
  job.replay = std::move(cases);
  return job;
}

}  // namespace

std::string json_of(const Recipe& recipe) { return nlohmann::json(recipe).dump(); }

Job fresh_job(const fs::path& database, const fs::path& file, const std::vector<std::string>& overrides) {
  Job job{.database = database,
          .experiment = load_experiment(file, overrides, live_roots()),
          .recipe = {overrides}};
  std::ranges::copy(pinned_settings(job.experiment), std::back_inserter(job.recipe.overrides));
  job.run = record_of(job.experiment);
  return job;
}

Job rerun_job(const fs::path& database, const std::string& run) {
  Database opened(database, Database::Mode::kRead);
  const RunRecord old = find_run(opened, run);
  return replaying(opened, old, read_cases(opened, old.id));
}

Job resume_job(const fs::path& database, const std::string& run) {
  Database opened(database, Database::Mode::kRead);
  Job job = unpack(opened, find_run(opened, run));
  job.done = read_cases(opened, job.run.id);
  // A run that was frozen for shards had no device yet, so only its cases can tell.
  if (job.recipe.models.empty()) {
    std::set<std::string> models;
    for (const CaseRecord& record : job.done) models.insert(record.device.name);
    job.recipe.models.assign(models.begin(), models.end());
  }
  if (job.run.status != RunStatus::kComplete && lacks_original(opened, job.run)) {
    throw InputError(
        text("run {} repeats the cases of a run that is not in {}", job.run.id, database.string()),
        "add that run with `runner merge` first");
  }
  if (job.run.rerun_of) job.replay = read_cases(opened, *job.run.rerun_of);
  return job;
}

void hold_to_archive(const Job& job, const std::map<std::string, std::string>& dependencies) {
  for (const auto& [path, hash] : dependencies) {
    const auto archived = job.archived.find(path);
    if (archived == job.archived.end() || archived->second == hash) continue;
    throw MachineError(
        text("{} has changed since it was archived, and the compiler reads it from that place; "
             "`runner export RUN --format files` gives the old one",
             path));
  }
}

Job case_job(const fs::path& database, CaseId id) {
  Database opened(database, Database::Mode::kRead);
  const auto [run, record] = read_case(opened, id);
  return replaying(opened, find_run(opened, std::to_string(run)), {record});
}

}  // namespace runner

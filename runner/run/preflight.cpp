#include "run/preflight.h"

#include "base/process.h"
#include "base/text.h"
#include "experiment/planner.h"
#include "measure/unroll.h"

namespace runner {
namespace {

void check_saves(const Group& group) {
  const Experiment& experiment = group.setting.experiment;
  std::set<fs::path> inputs;
  for (const fs::path& file : *experiment.roots.named_files)
    inputs.insert(fs::weakly_canonical(archive_name(experiment.roots, file)));
  std::map<fs::path, std::pair<std::string, Scope>> written;
  for (const SaveSpec& save : experiment.saves) {
    for (const SizeAgenda& size : group.sizes) {
      const fs::path path = fs::weakly_canonical(save_path(experiment, save, size.sizes));
      if (inputs.contains(path) || fs::is_directory(path)) {
        throw InputError(save.at,
                         text("saving would overwrite {}, which is a folder or one of this run's own files",
                              path.string()),
                         "choose another name");
      }
      if (written.try_emplace(path, save.name, size.sizes).first->second !=
          std::pair(save.name, size.sizes)) {
        throw InputError(save.at, text("more than one output would be saved as {}", path.string()),
                         "put the sizes that differ into the name, as in \"out-{n}.npy\"");
      }
    }
  }
}

void check_tolerances(const SizePlan& size, const Plan* reference) {
  Scope scope = size.scope;
  scope["rms"] = 1.0;
  for (const BufferPlan& buffer : reference != nullptr ? reference->buffers : size.buffers)
    scope[buffer.name] = 1.0;
  for (const Check& check : size.checks) {
    if (reference != nullptr || check.expect) check.abs.real(scope);
  }
}

enum class Rank { kFirst, kRest };

// Calls `visit` with the plan of each reference and each variant's first case, or with those of all the
// others.
void for_each_plan(const std::vector<Group>& groups, Rank rank,
                   const std::function<void(PlannedCase&, bool is_case)>& visit) {
  for (const Group& group : groups) {
    for (const SizeAgenda& size : group.sizes) {
      const SizePlan shared = plan_size(group.setting, size.sizes);
      if (rank == Rank::kFirst) {
        const std::vector<Case> references = find_references(group.setting, shared);
        std::optional<PlannedCase> reference;
        if (!references.empty()) reference = plan_case(group.setting, shared, references[0]);
        check_tolerances(shared, reference ? &reference->plan : nullptr);
        if (reference) visit(*reference, false);
      }
      std::set<std::string> seen;
      for (const Case& chosen : size.source.waiting()) {
        throw_if_interrupted();
        if (seen.insert(chosen.variant).second != (rank == Rank::kFirst)) continue;
        PlannedCase planned = plan_case(group.setting, shared, chosen);
        visit(planned, true);
      }
    }
  }
}

}  // namespace

double patience_of(const Sampling& sampling) { return std::max(sampling.timeout, 20.0); }

Preflight preflight(const std::vector<Group>& groups, CompilePool& compiles, Progress* progress) {
  check_saves(groups[0]);
  const auto queue = [&](PlannedCase& planned, bool) {
    if (planned.beyond_device) return;
    for (const Unit& unit : planned.plan.units) compiles.request(unit);
  };
  for_each_plan(groups, Rank::kFirst, queue);
  for_each_plan(groups, Rank::kRest, queue);

  Preflight found;
  const auto examine = [&](PlannedCase& planned, bool is_case) {
    if (progress != nullptr && is_case) progress->advance(1);
    found.beyond_device += planned.beyond_device && is_case ? 1 : 0;
    if (planned.beyond_device) return;
    try {
      const Program program{planned.plan, compiles.wait_for(planned.plan.units)};
      for (const Artifact& artifact : program.artifacts) {
        found.compilers.insert(artifact.compiler);
        found.dependencies.insert(artifact.dependencies.begin(), artifact.dependencies.end());
      }
      rehearse(program);
    } catch (const CaseError& error) {
      if (is_failure(error.status)) found.compile_errors.insert(error.what());
      found.beyond_device += !is_failure(error.status) && is_case ? 1 : 0;
    }
  };
  for_each_plan(groups, Rank::kFirst, examine);
  if (progress != nullptr) for_each_plan(groups, Rank::kRest, examine);
  return found;
}

}  // namespace runner

#include "run/lane.h"

#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "run/preflight.h"
#include "run/records.h"

namespace runner {
namespace {

void note_compile(std::span<const Artifact> artifacts, const Plan& plan, CaseRecord& record) {
  // The first timed step's unit stands for the case.
  std::optional<size_t> unit;
  for_each_step(plan.lists.timed, [&](const Step& step) {
    if (const auto* launch = std::get_if<LaunchStep>(&step.action)) unit = unit.value_or(launch->kernel.unit);
    if (const auto* call = std::get_if<CallStep>(&step.action)) unit = unit.value_or(call->function.unit);
  });
  if (!unit) return;
  record.compiler = artifacts[*unit].compiler;
  record.compile_options = artifacts[*unit].options;
  for (const auto& [name, value] : plan.units[*unit].defines)
    *record.compile_options += text(" -D{}={}", name, value);
  record.compile_ms = artifacts[*unit].compile_ms;
}

void note_launch(const LaunchFacts& launch, CaseRecord& record) {
  record.block = shape_text(launch.block);
  record.grid = shape_text(launch.grid);
  record.registers = launch.registers;
  record.shared_bytes = launch.shared_bytes;
  record.spill_bytes = launch.spill_bytes;
  record.occupancy = launch.occupancy;
}

}  // namespace

double allowance_for(const PlannedCase& planned) {
  constexpr double kSlowestBytesPerSecond = 20e6;
  return planned.bytes / kSlowestBytesPerSecond;
}

void fail(CaseRecord& record, const CaseError& error) {
  record.status = error.status;
  record.message = error.what();
  record.verified = false;
  record.summary.reset();
  record.settled.reset();
  record.joules.reset();
  record.output_hash.reset();
}

Lane::Lane(Services& services, const Group& group, Bench& bench)
    : services_(services),
      group_(group),
      sampling_(group.setting.experiment.sampling),
      bench_(bench),
      device_(record_of(bench.device())),
      shuffler_(group.setting.experiment.seed) {}

void Lane::open(const SizeAgenda& size) {
  if (size_ == &size) return;
  size_ = &size;
  shared_ = plan_size(group_.setting, size.sizes);
  size_failure_.reset();
  reference_name_.reset();
  services_.ledger.book("start", [&] { bench_.wait_for_device(); });

  std::vector<std::optional<Case>> references;
  std::ranges::copy(find_references(group_.setting, shared_), std::back_inserter(references));
  references.emplace_back();
  for (const std::optional<Case>& reference : references) {
    try {
      open_with(reference);
      break;
    } catch (const CaseError& error) {
      const std::string who = reference ? text("the reference '{}'", reference->variant) : "the inputs";
      if (error.status == Status::kSkipped && reference) {
        log::debug(text("{} cannot run: {}", who, error.what()));
        continue;
      }
      size_failure_.emplace(error.status, text("{} failed: {}", who, error.what()));
      break;
    } catch (const InputError& error) {
      // Once results are stored, it is too late to refuse the whole run.
      if (!services_.journal.has_begun()) throw;
      size_failure_.emplace(Status::kWrong, text("the answer cannot be checked: {}", error.what()));
      break;
    }
  }
  services_.ledger.book("store", [&] {
    services_.journal.begin();
    services_.journal.note(reference_artifacts_);
  });
}

void Lane::open_with(const std::optional<Case>& reference) {
  request::OpenSize opening{shared_.checks, shared_.scope};
  double seconds = patience_of(sampling_);
  reference_identity_.reset();
  reference_artifacts_.clear();
  if (reference) {
    const PlannedCase planned = plan_case(group_.setting, shared_, *reference);
    reference_name_ = reference->variant;
    if (planned.beyond_device) throw CaseError(Status::kSkipped, *planned.beyond_device);
    reference_artifacts_ =
        services_.ledger.book("compile", [&] { return services_.compiles.wait_for(planned.plan.units); });
    opening.reference = {planned.plan, reference_artifacts_};
    reference_identity_ = planned.identity;
    seconds += allowance_for(planned);
  }
  services_.ledger.book("verify", [&] { bench_.open(std::move(opening), seconds); });
}

Entrant Lane::enter(const Case& chosen) {
  const Kernel& kernel = group_.setting.experiment.kernel;
  const Variant& variant = *named(kernel.variants, chosen.variant);
  Entrant entrant{.chosen = chosen};
  CaseRecord& record = entrant.record = {.size_index = size_->index,
                                         .ordinal = chosen.ordinal,
                                         .device = device_,
                                         .variant = chosen.variant,
                                         .baseline = chosen.variant == group_.baseline,
                                         .sizes = json_of(size_->sizes, kernel.sizes),
                                         .params = json_of(chosen.params, variant.params),
                                         .declared = declared_json(chosen, variant),
                                         .inputs_hash = shared_.inputs_hash,
                                         .cache = cache_names()[static_cast<size_t>(sampling_.cache)],
                                         .bytes = shared_.bytes,
                                         .flops = shared_.flops,
                                         .items = shared_.items};
  if (chosen.block) record.block = shape_text(*chosen.block);
  attempt(entrant, [&] {
    entrant.planned = plan_case(group_.setting, shared_, chosen);
    record.params = json_of(entrant.planned.params, variant.params);
    if (entrant.planned.beyond_device) throw CaseError(Status::kSkipped, *entrant.planned.beyond_device);
    if (size_failure_) throw CaseError(*size_failure_);
    for (const Unit& unit : entrant.planned.plan.units) services_.compiles.request(unit);
  });

  const bool by_files =
      !shared_.checks.empty() &&
      std::ranges::all_of(shared_.checks, [](const Check& check) { return check.expect.has_value(); });
  const bool by_reference =
      !shared_.checks.empty() && reference_identity_ && *reference_identity_ != entrant.planned.identity;
  record.verified = entrant.is_ok() && (by_files || by_reference);
  record.reference = by_files ? "expect" : shared_.checks.empty() ? std::nullopt : reference_name_;
  // Writes still in the cache when a sample ends are never paid for: up to this size, that is 5% of the
  // traffic.
  constexpr double kFlattered = 8;
  const double working_set = std::min(entrant.planned.bytes, shared_.bytes.value_or(entrant.planned.bytes));
  record.over_bus = entrant.planned.over_bus;
  record.cache_resident =
      !record.over_bus && working_set < kFlattered * static_cast<double>(bench_.device().l2_bytes);
  return entrant;
}

void Lane::attempt(Entrant& entrant, const std::function<void()>& work) {
  throw_if_interrupted();
  if (services_.stopping) throw Interrupted();
  if (!entrant.is_ok()) return;
  try {
    work();
  } catch (const CaseError& error) {
    fail(entrant.record, error);
  } catch (const InputError& error) {
    fail(entrant.record, CaseError(Status::kCompileError, error.what()));
  }
}

// Also after another case has taken the worker down with it.
void Lane::load(Entrant& entrant) {
  if (bench_.is_loaded(entrant.chosen.ordinal)) return;
  const Plan& plan = entrant.planned.plan;
  Program program{plan,
                  services_.ledger.book("compile", [&] { return services_.compiles.wait_for(plan.units); })};
  services_.journal.note(program.artifacts);
  note_compile(program.artifacts, plan, entrant.record);
  const Admission admission = services_.ledger.book("verify", [&] {
    return bench_.admit(entrant.chosen.ordinal, std::move(program),
                        sampling_.timeout + allowance_for(entrant.planned));
  });
  entrant.survey = admission.survey;
  entrant.record.steps = admission.steps;
  if (!shared_.checks.empty()) entrant.record.output_hash = admission.output_hash;
  if (admission.launch) note_launch(*admission.launch, entrant.record);
}

void Lane::advance(Entrant& entrant, double share) {
  entrant.progress += share;
  services_.progress.advance(share);
}

bool Lane::admit(Entrant& entrant) {
  bool fits = true;
  attempt(entrant, [&] {
    try {
      load(entrant);
    } catch (const OutOfMemory&) {
      if (bench_.loaded().empty()) throw;
      fits = false;
    }
  });
  if (fits && entrant.record.id == 0) advance(entrant, 0.3);
  return fits;
}

void Lane::measure_energy(Entrant& entrant) {
  attempt(entrant, [&] {
    load(entrant);
    const request::Energy energy{entrant.chosen.ordinal, entrant.survey.time_ns};
    entrant.record.joules = services_.ledger.book(
        "time", [&] { return bench_.ask(energy.id, energy, 10 + 2 * sampling_.timeout); });
  });
}

void Lane::save(Entrant& entrant, const SaveSpec& spec) {
  attempt(entrant, [&] {
    load(entrant);
    const fs::path path = save_path(group_.setting.experiment, spec, size_->sizes);
    const request::Save saving{entrant.chosen.ordinal, spec.name, {path, spec.format}};
    services_.ledger.book("store", [&] {
      bench_.ask(saving.id, saving, patience_of(sampling_) + 10 * allowance_for(entrant.planned));
    });
    log::info(text("saved '{}' as {}", spec.name, path.string()));
  });
}

std::vector<std::pair<int64_t, CaseError>> Lane::release_all(const std::set<int64_t>& kept) {
  std::vector<std::pair<int64_t, CaseError>> failures;
  for (const int64_t id : std::set(bench_.loaded())) {
    try {
      if (!kept.contains(id))
        services_.ledger.book("verify", [&] { bench_.release(id, patience_of(sampling_)); });
    } catch (const CaseError& error) {
      failures.emplace_back(id, CaseError(error.status, text("in teardown: {}", error.what())));
    }
  }
  return failures;
}

}  // namespace runner

#include "run/agenda.h"

#include <set>

#include "base/text.h"
#include "device/cpu/cpu_device.h"
#include "run/records.h"

namespace runner {
namespace {

// Each group's ordinals have a range of their own: the first group's, the CPU's beside it, then other GPU
// models'.
constexpr int64_t kOrdinalsPerGroup = int64_t{1} << 56;

// The shards of a split size may have chosen differently, and only the coarsest suits all their cases.
std::optional<Timer> timer_of(const std::vector<CaseRecord>& records) {
  const std::vector<std::string> names = timer_names();
  std::optional<Timer> coarsest;
  for (const CaseRecord& record : records) {
    const auto name = std::ranges::find(names, record.timer.value_or(""));
    if (name != names.end()) coarsest = std::max(coarsest, {static_cast<Timer>(name - names.begin())});
  }
  return coarsest;
}

class AgendaMaker {
 public:
  AgendaMaker(const Job& job, DataFiles& files) : job_(job), experiment_(job.experiment), files_(files) {}

  std::vector<Selection> selections_for(DeviceKind kind) const {
    std::vector<Selection> selections = experiment_.selections;
    std::erase_if(selections,
                  [&](const Selection& selection) { return variant(selection.name).device != kind; });
    return selections;
  }

  void add_group(const std::vector<DeviceFacts>& devices, const std::vector<Selection>& selections,
                 int64_t range) {
    Group& group = groups_.emplace_back(Group{devices, {experiment_, devices[0], files_}});
    const bool has_baseline =
        named(selections, "baseline") != nullptr && variant("baseline").device == devices[0].kind;
    group.baseline = has_baseline ? "baseline" : selections[0].name;
    std::map<int64_t, std::vector<CaseRecord>> done;
    for (const CaseRecord& record : job_.done) {
      if (record.device.name == devices[0].name) done[record.size_index].push_back(record);
    }
    if (job_.replay) {
      add_replayed(group, selections, range, done);
    } else {
      add_swept(group, selections, range, done);
    }
    std::erase_if(group.sizes, [](const SizeAgenda& size) {
      return size.source.waiting().empty() && size.records.empty();
    });
    if (group.sizes.empty()) groups_.pop_back();
  }

  std::vector<Group> finish() {
    if (!groups_.empty()) return std::move(groups_);
    if (!obstacle_) throw MachineError("none of these cases can run on this machine");
    throw InputError(obstacle_->location(), "no case meets the conditions",
                     "loosen this one, or widen the sweep");
  }

 private:
  using Done = std::map<int64_t, std::vector<CaseRecord>>;

  const Variant& variant(const std::string& name) const { return *named(experiment_.kernel.variants, name); }

  void add_swept(Group& group, const std::vector<Selection>& selections, int64_t range, Done& done) {
    if (sizes_.empty()) sizes_ = list_sizes(group.setting);
    int64_t listed = 0;
    for (int64_t index = 0; index < std::ssize(sizes_); ++index) {
      if (done.contains(index) && sizes_of(done[index][0]) != sizes_[index]) {
        throw MachineError(
            "the sizes depend on the machine, and here they are not those that the run began with");
      }
      CaseSource source(group.setting, sizes_[index], selections, range * kOrdinalsPerGroup, done[index]);
      if (source.obstacle()) obstacle_ = source.obstacle();
      listed += std::ssize(source.waiting());
      if (listed > kMostListedCases) {
        throw InputError(experiment_.sweep_at,
                         text("this experiment has more than {} cases", kMostListedCases),
                         "sweep fewer, or use a 'search' with a budget");
      }
      group.sizes.push_back({index, sizes_[index], std::move(source), timer_of(done[index]), done[index]});
    }
  }

  void add_replayed(Group& group, const std::vector<Selection>& selections, int64_t range, Done& done) {
    // A search may have tried other cases on each model. One that was not there takes those of the first.
    const DeviceFacts& device = group.devices[0];
    std::map<std::string, std::string> model_of_variant;
    for (const CaseRecord& record : *job_.replay) {
      if (!model_of_variant.contains(record.variant) || record.device.name == device.name)
        model_of_variant[record.variant] = record.device.name;
    }
    std::map<int64_t, std::vector<CaseRecord>> wanted;
    for (const CaseRecord& record : *job_.replay) {
      if (named(selections, record.variant) != nullptr &&
          record.device.name == model_of_variant[record.variant])
        wanted[record.size_index].push_back(record);
    }
    for (const auto& [index, records] : wanted) {
      std::vector<Case> cases;
      for (const CaseRecord& record : records) {
        Case& chosen = cases.emplace_back(case_of(record));
        if (device.kind == DeviceKind::kCuda)
          chosen.ordinal = range * kOrdinalsPerGroup + chosen.ordinal % kOrdinalsPerGroup;
      }
      std::set<int64_t> measured;
      for (const CaseRecord& record : done[index]) measured.insert(record.ordinal);
      std::erase_if(cases, [&](const Case& chosen) { return measured.contains(chosen.ordinal); });
      group.sizes.push_back(
          {index, sizes_of(records[0]), CaseSource(std::move(cases)), timer_of(records), done[index]});
    }
  }

  const Job& job_;
  const Experiment& experiment_;
  DataFiles& files_;
  std::vector<Scope> sizes_;
  std::vector<Group> groups_;
  std::optional<Expression> obstacle_;
};

}  // namespace

std::vector<Group> make_agenda(const Job& job, const std::vector<DeviceFacts>& gpus, DataFiles& files,
                               bool also_cpu) {
  AgendaMaker maker(job, files);
  const bool named_variants = job.experiment.variants_named;
  const std::vector<Selection> for_gpu = maker.selections_for(DeviceKind::kCuda);
  std::vector<Selection> for_cpu = maker.selections_for(DeviceKind::kCpu);
  if (for_cpu.empty() && gpus.empty()) {
    throw MachineError(
        text("{} can only run on a CUDA device, and there is none in use", join(names_of(for_gpu), ", ")));
  }

  // By name, so that a model keeps its ordinals however a resumed run's GPUs are numbered.
  std::map<std::string, std::vector<DeviceFacts>> models;
  for (const DeviceFacts& gpu : gpus) {
    if (!for_gpu.empty()) models[gpu.name].push_back(gpu);
  }
  for (int64_t number = 1; const auto& [name, alike] : models) {
    maker.add_group(alike, for_gpu, number == 1 ? 0 : number);
    ++number;
  }
  // Variants that were asked for by name are accounted for, as skipped, where there is no GPU.
  if (gpus.empty() && named_variants) for_cpu.append_range(for_gpu);
  if (!for_cpu.empty() && (models.empty() || named_variants || also_cpu || job.replay))
    maker.add_group({cpu_facts()}, for_cpu, models.empty() ? 0 : 1);
  return maker.finish();
}

std::vector<std::string> models_of(const std::vector<Group>& groups) {
  std::set<std::string> models;
  for (const Group& group : groups) models.insert(group.devices[0].name);
  return {models.begin(), models.end()};
}

int64_t expected_cases(const std::vector<Group>& groups) {
  int64_t cases = 0;
  for (const Group& group : groups) {
    for (const SizeAgenda& size : group.sizes) cases += size.source.expected_cases();
  }
  return cases;
}

}  // namespace runner

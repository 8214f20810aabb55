#include "experiment/planner.h"

#include "experiment/buffer_plan.h"
#include "experiment/fields.h"
#include "experiment/units.h"

namespace runner {
namespace {

bool is_known(const Expression& expression, const Scope& scope) {
  return std::ranges::all_of(expression.names(),
                             [&](const std::string& name) { return scope.contains(name); });
}

std::optional<std::string> beyond_limits(const Dim3& block) {
  if (volume(block) > kMostThreadsPerBlock) {
    return text("a block of {} has {} threads; the limit is {}", shape_text(block), volume(block),
                kMostThreadsPerBlock);
  }
  if (block[2] > kLargestBlock[2])
    return text("a block of {} is deeper than the limit of {}", shape_text(block), kLargestBlock[2]);
  return std::nullopt;
}

// Drops the steps that are off, gives each launch its shape, and gathers what must be compiled.
class StepPlanner {
 public:
  StepPlanner(const Variant& variant, const Case& chosen, UnitList& units, PlannedCase& planned)
      : variant_(variant), chosen_(chosen), units_(units), planned_(planned), scope_(planned.plan.scope) {}

  Steps plan(const Steps& steps, bool timed) {
    Steps kept;
    for (const Step& step : steps) {
      if (step.condition && !step.condition->truth(scope_)) continue;
      const auto* loop = std::get_if<RepeatStep>(&step.action);
      if (loop != nullptr && is_known(loop->passes, scope_) && loop->passes.integer(scope_) == 0) continue;
      Step& copy = kept.emplace_back(Step{step.action, std::nullopt, step.at});
      std::visit(Overloaded{[&](LaunchStep& launch) { plan_launch(launch, step.at, timed); },
                            [&](CallStep& call) { units_.add_function(call.function); },
                            [&](CopyStep& transfer) {
                              if (auto* symbol = std::get_if<Target>(&transfer.to))
                                units_.add_variable(*symbol);
                            },
                            [](FillStep&) {}, [&](RepeatStep& repeat) { plan_loop(repeat, step.at, timed); }},
                 copy.action);
    }
    return kept;
  }

 private:
  void plan_launch(LaunchStep& launch, const Location& at, bool timed) {
    units_.add_kernel(launch.kernel, launch.arguments);
    if (!launch.grid)
      launch.grid = launch.block || !timed ? variant_.grid : chosen_.grid.value_or(variant_.grid);
    if (!launch.block) launch.block = {LaunchShape::Kind::kAxes, block_axes_};
    if (launch.grid->kind == LaunchShape::Kind::kAuto && launch.cover.empty()) {
      throw InputError(at, "this launch does not say how many threads it needs",
                       "add 'cover: n', or give it a 'grid'");
    }
    if (!planned_.beyond_device &&
        std::ranges::all_of(launch.block->axes, [&](auto& axis) { return is_known(axis, scope_); })) {
      planned_.beyond_device = beyond_limits(evaluate_block(*launch.block, scope_));
    }
  }

  void plan_loop(RepeatStep& loop, const Location& at, bool timed) {
    const auto index = scope_.find(loop.index);
    const bool self_named = index != scope_.end() && index->second == Value(loop.index);
    if ((index != scope_.end() && !self_named) || named(planned_.plan.buffers, loop.index) != nullptr) {
      throw InputError(at, text("the name '{}' is taken", loop.index), "give this loop another index");
    }
    loop.steps = plan(loop.steps, timed);
    if (loop.swap.empty()) return;
    const BufferPlan& a = *named(planned_.plan.buffers, loop.swap[0]);
    const BufferPlan& b = *named(planned_.plan.buffers, loop.swap[1]);
    if (a.type != b.type || a.count != b.count || a.memory != b.memory || a.role == Role::kIn ||
        b.role == Role::kIn) {
      throw InputError(at, text("'{}' and '{}' cannot be swapped", a.name, b.name),
                       "they need the same type, count and memory, and neither can have 'role: in'");
    }
  }

  const Variant& variant_;
  const Case& chosen_;
  UnitList& units_;
  PlannedCase& planned_;
  const Scope& scope_;
  const std::vector<Expression> block_axes_ = {Expression("block.x"), Expression("block.y"),
                                               Expression("block.z")};
};

std::vector<BufferPlan> plan_buffers(const Setting& setting, const SizePlan& size, const Variant& variant,
                                     Names& names) {
  std::vector<BufferPlan> buffers = size.buffers;
  for (const BufferSpec& spec : variant.buffers) {
    BufferPlan own = plan_buffer(spec, setting.experiment.seed, setting.files, names);
    BufferPlan* shared = named(buffers, spec.name);
    if (shared != nullptr && is_output(shared->role) &&
        (own.count != shared->count || !is_output(own.role))) {
      throw InputError(spec.at, text("'{}' must stay an output of {} elements", spec.name, shared->count),
                       "work in a scratch buffer, and copy from it in an 'after' step");
    }
    (shared != nullptr ? *shared : buffers.emplace_back()) = std::move(own);
  }
  // A CPU reference of a GPU run works in the same process, on host memory.
  if (variant.device != setting.device.kind) {
    for (BufferPlan& buffer : buffers) {
      buffer.memory = Memory::kPageable;
      buffer.common = false;
    }
  }
  return buffers;
}

// The GPU's timers see neither the host's part in a pageable copy nor a call's own work on host memory.
bool needs_host_clock(const Plan& plan) {
  bool needed = false;
  for_each_step(plan.lists.timed, [&](const Step& step) {
    if (std::holds_alternative<RepeatStep>(step.action)) return;
    for (const std::string& name : buffers_named({step})) {
      const Memory memory = named(plan.buffers, name)->memory;
      needed |= memory == Memory::kPageable ||
                (memory != Memory::kDevice && std::holds_alternative<CallStep>(step.action));
    }
  });
  return needed;
}

std::string identity_of(const Variant& variant, const Case& chosen, const PlannedCase& planned) {
  std::string identity = variant.name;
  for (const auto& [name, value] : planned.params) identity += text(" {}={}", name, to_string(value));
  for (const char* axis : {"block.x", "block.y", "block.z"})
    identity += " " + to_string(planned.plan.scope.at(axis));
  const LaunchShape grid = chosen.grid.value_or(variant.grid);
  identity += text(" {}", static_cast<int>(grid.kind));
  for (const Expression& axis : grid.axes) identity += " " + axis.source();
  return identity;
}

}  // namespace

PlannedCase plan_case(const Setting& setting, const SizePlan& size, const Case& chosen) {
  const Variant& variant = *named(setting.experiment.kernel.variants, chosen.variant);
  Names names(size.scope);
  define_variant(variant, chosen, names);
  define_counts(variant.buffers, setting.files, names);

  PlannedCase planned;
  Plan& plan = planned.plan;
  plan.buffers = plan_buffers(setting, size, variant, names);
  plan.scope = names.complete();
  for (const Definition& param : variant.params) planned.params[param.name] = plan.scope.at(param.name);
  planned.identity = identity_of(variant, chosen, planned);
  if (variant.device == DeviceKind::kCuda && setting.device.kind == DeviceKind::kCpu)
    planned.beyond_device = "this variant needs a CUDA device";

  UnitList units(variant, plan.scope, setting.device);
  StepPlanner steps(variant, chosen, units, planned);
  const StepLists& lists = variant.lists;
  plan.lists = {steps.plan(lists.setup, false), steps.plan(lists.before, false),
                steps.plan(lists.timed, true), steps.plan(lists.after, false),
                steps.plan(lists.teardown, false)};
  double device_bytes = 0;
  for (BufferPlan& buffer : plan.buffers) {
    if (auto* call = std::get_if<CallStep>(&buffer.init)) units.add_generator(call->function);
    const int64_t bytes = buffer.count * size_of(buffer.type);
    planned.bytes += static_cast<double>(bytes);
    const bool on_device = setting.device.kind == DeviceKind::kCpu || buffer.memory == Memory::kDevice ||
                           buffer.memory == Memory::kManaged;
    if (on_device) device_bytes += static_cast<double>(bytes);
  }
  if (device_bytes > static_cast<double>(setting.device.memory_bytes)) {
    planned.beyond_device = text("the buffers need {:.0f} bytes; the limit is the device's memory of {}",
                                 device_bytes, setting.device.memory_bytes);
  }
  plan.units = units.take();
  plan.needs_host_clock = variant.device == DeviceKind::kCpu || needs_host_clock(plan);
  for (const std::string& name : buffers_named(plan.lists.timed)) {
    const Memory memory = named(plan.buffers, name)->memory;
    planned.over_bus |=
        variant.device == DeviceKind::kCuda && (memory == Memory::kPinned || memory == Memory::kPageable);
  }
  return planned;
}

std::vector<Case> find_references(const Setting& setting, const SizePlan& size) {
  std::vector<Case> references;
  const Kernel& kernel = setting.experiment.kernel;
  for (const std::string& name : kernel.references) {
    const Variant& variant = *named(kernel.variants, name);
    if (variant.device == DeviceKind::kCuda && setting.device.kind != DeviceKind::kCuda) continue;
    const Case chosen{.variant = name};
    Names names(size.scope);
    define_variant(variant, chosen, names);
    if (std::ranges::all_of(variant.conditions,
                            [&](const Expression& where) { return where.truth(names.for_reading(where)); })) {
      references.push_back(chosen);
    }
  }
  return references;
}

}  // namespace runner

#include "measure/trial.h"

#include <algorithm>

#include "base/clock.h"
#include "base/text.h"

namespace runner {

Trial::Trial(Device& device, BufferPool& pool, const Program& program)
    : device_(device), code_(device.load(program.plan.units, program.artifacts)) {
  const StepLists& lists = program.plan.lists;
  const std::vector<std::string> set_up = buffers_named(lists.setup);
  Binding declared;
  for (const BufferPlan& plan : program.plan.buffers) {
    const bool kept = plan.role == Role::kScratch && std::ranges::contains(set_up, plan.name);
    const auto buffer = pool.get(plan, !kept, [&](const View& view) { call_generator(program, plan, view); });
    buffers_.push_back({plan.name, plan.role, plan.shape, buffer});
    declared[plan.name] = buffer->view();
    workload_.buffers.push_back(buffer->view());
    if (!kept) to_reset_.push_back(buffer.get());
  }

  const auto prepare_alone = [&](const Steps& steps) {
    Binding own = declared;
    return code_->prepare_all(unroll(steps, program, own));
  };
  const Actions setup = prepare_alone(lists.setup);
  teardown_ = prepare_alone(lists.teardown);

  Binding binding = declared;
  before_ = code_->prepare_all(unroll(lists.before, program, binding));
  const Sequence timed = unroll(lists.timed, program, binding);
  workload_.steps = code_->prepare_all(timed);
  after_ = code_->prepare_all(unroll(lists.after, program, binding));
  workload_.reset = [this] {
    for (Buffer* buffer : to_reset_) buffer->reset(turn_);
    run_untimed(before_);
  };
  for (const Operation& operation : timed.operations) {
    if (!launch_ && std::holds_alternative<Launch>(operation))
      launch_ = code_->describe(std::get<Launch>(operation));
  }

  const std::vector<Named> unswapped = buffers_;
  for (Named& named : buffers_) {
    named.buffer = std::ranges::find(unswapped, binding.at(named.name).data, [](const Named& other) {
                     return other.buffer->view().data;
                   })->buffer;
  }
  if (setup.order.empty()) return;
  for (Buffer* buffer : to_reset_) buffer->reset(turn_);
  run_untimed(setup);
}

// The function gets copies in the memory that its language works on, so that one generator serves every
// device.
void Trial::call_generator(const Program& program, const BufferPlan& plan, const View& view) {
  const auto& call = std::get<CallStep>(plan.init);
  const Steps steps = {{call}};
  const bool on_host = program.plan.units[call.function.unit].kind == Unit::Kind::kHostLibrary;
  std::vector<Storage> copies;
  Binding binding;
  device_.fill(view, 0);
  for (const std::string& name : buffers_named(steps)) {
    const Named* earlier = named(buffers_, name);
    if (earlier == nullptr && name != plan.name) {
      throw InputError(call.arguments.front().at, text("'{}' is not made yet when '{}' is", name, plan.name),
                       "declare it first");
    }
    if (binding.contains(name)) continue;
    copies.push_back(copy_of(device_, earlier != nullptr ? earlier->buffer->first_contents() : view,
                             on_host ? Memory::kPageable : Memory::kDevice));
    binding[name] = copies.back().view;
  }
  if (!binding.contains(plan.name)) {
    throw InputError(text("the call that fills '{}' is not given that buffer", plan.name),
                     "add it to the call's 'args'");
  }
  run_untimed(code_->prepare_all(unroll(steps, program, binding)));
  device_.copy(view.data, binding.at(plan.name));
  device_.wait();
}

// A call may work on the host or on other streams, so the device must be idle around it.
void Trial::run_untimed(const Actions& actions) {
  for (const uint32_t index : actions.order) {
    if (actions.has_calls) device_.wait();
    actions.operations[index]();
  }
  if (actions.has_calls) device_.wait();
}

int64_t Trial::run_once() {
  workload_.reset();
  device_.wait();
  device_.mark_steps(true);
  const Stopwatch watch;
  workload_.steps.run();
  device_.wait();
  const int64_t time_ns = watch.nanoseconds();
  device_.mark_steps(false);
  return time_ns;
}

void Trial::finish_samples() {
  run_untimed(after_);
  ++turn_;
}

void Trial::teardown() {
  run_untimed(teardown_);
  device_.wait();
}

}  // namespace runner

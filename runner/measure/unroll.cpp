#include "measure/unroll.h"

#include <algorithm>
#include <set>

#include "experiment/buffer_plan.h"
#include "experiment/fields.h"
#include "measure/arguments.h"

namespace runner {
namespace {

class Unroller {
 public:
  Unroller(const Program& program, Binding& binding)
      : program_(program), binding_(binding), scope_(program.plan.scope) {}

  void add(const Steps& steps) {
    for (const Step& step : steps) {
      std::visit([&](const auto& action) { add(action, step.at); }, step.action);
    }
  }

  Sequence take() { return std::move(sequence_); }

 private:
  // Notes which loop indices are read.
  const Scope& scope_for(const Expression& expression) {
    for (const std::string& name : expression.names()) unread_indices_.erase(name);
    return scope_;
  }

  int64_t integer(const Expression& expression, const std::string& what, int64_t least,
                  int64_t most = INT64_MAX) {
    return integer_within(expression, scope_for(expression), what, least, most);
  }

  const Scope& scope_for(const std::vector<Expression>& axes) {
    for (const Expression& axis : axes) scope_for(axis);
    return scope_;
  }

  View view_at(const Place& place, const std::optional<Expression>& count = std::nullopt) {
    const View& whole = binding_.at(place.buffer);
    const int64_t offset = integer(place.offset, text("the offset into '{}'", place.buffer), 0, whole.count);
    const int64_t rest = whole.count - offset;
    const int64_t length =
        count ? integer(*count, text("the count within '{}'", place.buffer), 0, rest) : rest;
    return whole.data != nullptr ? part_of(whole, offset, length) : View{nullptr, whole.type, length};
  }

  static void check_length(size_t run, size_t unlike, const Location& at) {
    if (run > kMostStepsRun || unlike > kMostStepsUnlike) {
      throw InputError(
          at, text("a sample has more than {} steps, or {} that differ", kMostStepsRun, kMostStepsUnlike),
          "repeat less, or loop inside a kernel or a call");
    }
  }

  void append(Operation operation, const Location& at) {
    sequence_.order.push_back(sequence_.operations.size());
    sequence_.operations.push_back(std::move(operation));
    check_length(sequence_.order.size(), sequence_.operations.size(), at);
  }

  void add(const LaunchStep& step, const Location& at) {
    const ArgumentContext context{
        [&](const Expression& expression) -> const Scope& { return scope_for(expression); },
        [&](const Place& place) { return view_at(place); }};
    Launch launch{.unit = step.kernel.unit,
                  .entry = step.kernel.entry,
                  .block = evaluate_block(*step.block, scope_for(step.block->axes)),
                  .shared = integer(step.shared, "'shared'", 0),
                  .cooperative = step.cooperative.truth(scope_for(step.cooperative)),
                  .overlap = step.overlap.truth(scope_for(step.overlap)),
                  .arguments = pack_arguments(
                      step, at, program_.artifacts[step.kernel.unit].symbols[step.kernel.entry], context)};
    if (step.carveout) launch.carveout = integer(*step.carveout, "'carveout'", 0, 100);
    if (step.cluster) launch.cluster = evaluate_block(*step.cluster, scope_for(step.cluster->axes));
    if (step.grid->kind == LaunchShape::Kind::kAxes) {
      launch.grid = evaluate_axes(step.grid->axes, scope_for(step.grid->axes), "a grid's side", 1);
    } else if (step.grid->kind == LaunchShape::Kind::kAuto) {
      Dim3& grid = launch.grid.emplace(evaluate_axes(step.cover, scope_for(step.cover), "'cover'", 0));
      if (std::ranges::contains(grid, 0)) return;
      for (size_t axis = 0; axis < 3; ++axis) {
        const int64_t together = launch.cluster ? (*launch.cluster)[axis] : 1;
        grid[axis] = ((grid[axis] - 1) / (launch.block[axis] * together) + 1) * together;
      }
    }
    append(std::move(launch), at);
  }

  void add(const CallStep& step, const Location& at) {
    Call call{step.function.unit, step.function.name};
    for (const Argument& argument : step.arguments) {
      if (const auto* place = std::get_if<Place>(&argument.value)) {
        call.arguments.emplace_back(view_at(*place).data);
        continue;
      }
      const auto& scalar = std::get<Expression>(argument.value);
      const Value value = scalar.evaluate(scope_for(scalar));
      if (const auto* whole = std::get_if<int64_t>(&value)) {
        call.arguments.emplace_back(*whole);
      } else {
        call.arguments.emplace_back(scalar.real(scope_));
      }
    }
    append(std::move(call), at);
  }

  void add(const CopyStep& step, const Location& at) {
    Copy copy{view_at(step.from, step.count)};
    if (const auto* symbol = std::get_if<Target>(&step.to)) {
      copy.to = Copy::Variable{symbol->unit, symbol->entry};
    } else {
      const auto& place = std::get<Place>(step.to);
      const View to = view_at(place, step.count);
      if (to.type != copy.from.type || to.count < copy.from.count) {
        throw InputError(place.at,
                         text("{} {} values cannot be copied to {} {} values", copy.from.count,
                              name_of(copy.from.type), to.count, name_of(to.type)),
                         "the types must be the same; 'count' copies a part");
      }
      copy.to = to.data;
    }
    append(copy, at);
  }

  void add(const FillStep& step, const Location& at) {
    const View view = view_at(step.place, step.count);
    append(Fill{view, element_of(step.value, scope_for(step.value), view.type)}, at);
  }

  // Once the names are back where they started and no step has read the index, the passes so far repeat.
  void add(const RepeatStep& loop, const Location& at) {
    const int64_t passes = integer(loop.passes, "the number of passes", 0);
    const Binding start = binding_;
    const size_t first = sequence_.order.size();
    const std::optional<Value> hidden =
        scope_.contains(loop.index) ? std::optional(scope_.at(loop.index)) : std::nullopt;
    unread_indices_.insert(loop.index);
    for (int64_t pass = 0; pass < passes;) {
      check_length(++passes_, 0, at);
      if (!loop.index.empty()) scope_[loop.index] = pass;
      add(loop.steps);
      if (!loop.swap.empty()) std::swap(binding_.at(loop.swap[0]), binding_.at(loop.swap[1]));
      ++pass;
      const bool restored = std::ranges::equal(
          binding_, start, [](auto& a, auto& b) { return a.second.data == b.second.data; });
      if (restored && (loop.index.empty() || unread_indices_.contains(loop.index)) && passes / pass > 1) {
        repeat_from(first, passes / pass - 1, at);
        pass *= passes / pass;
      }
    }
    scope_.erase(loop.index);
    if (hidden) scope_[loop.index] = *hidden;
  }

  void repeat_from(size_t first, int64_t times, const Location& at) {
    std::vector<uint32_t>& order = sequence_.order;
    const size_t period = order.size() - first;
    const size_t more = period * std::min<size_t>(times, kMostStepsRun);
    check_length(order.size() + more, 0, at);
    for (size_t i = 0; i < more; ++i) order.push_back(order[first + i]);
  }

  const Program& program_;
  Binding& binding_;
  Scope scope_;
  std::set<std::string> unread_indices_;
  size_t passes_ = 0;
  Sequence sequence_;
};

}  // namespace

Sequence unroll(const Steps& steps, const Program& program, Binding& binding) {
  if (steps.empty()) return {};
  Unroller unroller(program, binding);
  unroller.add(steps);
  return unroller.take();
}

void rehearse(const Program& program) {
  Binding binding;
  for (const BufferPlan& buffer : program.plan.buffers)
    binding[buffer.name] = {nullptr, buffer.type, buffer.count};
  for (const Steps* steps : program.plan.lists.all()) unroll(*steps, program, binding);
}

}  // namespace runner

#include "experiment/steps.h"

#include <algorithm>

#include "experiment/fields.h"

namespace runner {
namespace {

std::optional<Place> as_place(const Node& node, const StepContext& context) {
  const std::string& typed = scalar_of(node);
  const size_t plus = typed.find('+');
  const std::string name(trim(std::string_view(typed).substr(0, plus)));
  if (!std::ranges::contains(context.buffers, name)) return std::nullopt;
  if (plus == std::string::npos) return Place{name, Expression("0", node.at), node.at};
  return Place{name, Expression(typed.substr(plus + 1), shifted(node.at, plus + 1)), node.at};
}

Place place_of(const Node& node, const StepContext& context) {
  if (auto place = as_place(node, context)) return *place;
  throw InputError(node.at, text("unknown buffer '{}'", node.scalar), suggest(node.scalar, context.buffers));
}

std::vector<Argument> load_arguments(const Node* list, const StepContext& context);

Argument load_argument(const Node& node, const StepContext& context) {
  if (node.is_list()) return {load_arguments(&node, context), node.at};
  if (node.is_map()) {
    check_keys(node, "argument");
    if (node.items.size() != 1)
      throw InputError(node.at, "this must be one argument", "write {struct: [...]} or {tensor_map: {...}}");
    if (const Node* fields = node.find("struct")) return {load_arguments(fields, context), node.at};
    const Node& map = node.items[0];
    check_keys(map, "tensor_map");
    return {TensorMapArgument{place_of(required(map, "buffer", "x"), context),
                              expressions_of(&required(map, "shape", "[ny, nx]")),
                              expressions_of(&required(map, "box", "[32, 64]")),
                              optional_expression(map, "swizzle").value_or(Expression())},
            node.at};
  }
  if (auto place = as_place(node, context)) return {*place, node.at};
  const Expression scalar = expression_of(node);
  for (const std::string& name : scalar.names()) {
    if (std::ranges::contains(context.buffers, name)) {
      throw InputError(node.at, text("the buffer '{}' cannot be part of an expression", name),
                       text("write '{} + offset'", name));
    }
  }
  return {scalar, node.at};
}

std::vector<Argument> load_arguments(const Node* list, const StepContext& context) {
  std::vector<Argument> arguments;
  if (list == nullptr || (list->is_list() && list->items.empty())) return arguments;
  for (const Node& item : items_of(*list)) arguments.push_back(load_argument(item, context));
  return arguments;
}

Target target_of(const Node& name, const Node& step, const StepContext& context) {
  const Node* own = step.find("source");
  if (own == nullptr && context.source.empty()) {
    throw InputError(name.at, text("no source is given for '{}'", scalar_of(name)), "add 'source: FILE'");
  }
  if (scalar_of(name).contains("<<<") || trim(name.scalar).ends_with(')')) {
    throw InputError(name.at, text("'{}' is more than a name", name.scalar),
                     "give the arguments under 'args', and the shape under 'block' and 'grid' or 'cover'");
  }
  if (name.scalar.find_first_of(";{}#\"\n") != std::string::npos || trim(name.scalar).empty()) {
    throw InputError(name.at, text("'{}' is not a C++ name", name.scalar),
                     "write it as add, ns::add or add<float, 4>");
  }
  return {name.scalar, own != nullptr ? context.folder.existing_file(*own).string() : context.source};
}

void require_gpu(const Node& node, const StepContext& context) {
  if (context.device == DeviceKind::kCpu) {
    throw InputError(node.key_at, text("a cpu variant cannot have '{}'", node.key),
                     "use a 'call' step, or leave out 'device: cpu'");
  }
}

LaunchStep load_launch(const Node& step, const StepContext& context) {
  require_gpu(*step.find("launch"), context);
  LaunchStep launch{.kernel = target_of(*step.find("launch"), step, context),
                    .arguments = load_arguments(step.find("args"), context),
                    .cover = expressions_of(step.find("cover")),
                    .shared = optional_expression(step, "shared").value_or(Expression())};
  if (launch.cover.size() > 3) {
    throw InputError(step.find("cover")->at, "'cover' has more than three axes",
                     "give the threads along x, y and z");
  }
  if (const Node* block = step.find("block")) launch.block = block_of(*block);
  if (const Node* grid = step.find("grid")) launch.grid = grid_of(*grid);
  if (const Node* attributes = step.find("attributes")) {
    check_keys(*attributes, "attributes");
    launch.cooperative = optional_expression(*attributes, "cooperative").value_or(Expression());
    launch.overlap = optional_expression(*attributes, "overlap").value_or(Expression());
    launch.carveout = optional_expression(*attributes, "carveout");
    if (const Node* cluster = attributes->find("cluster")) launch.cluster = block_of(*cluster);
  }
  return launch;
}

CopyStep load_copy(const Node& step, const StepContext& context) {
  CopyStep copy{.from = place_of(*step.find("copy"), context), .count = optional_expression(step, "count")};
  const Node& to = required(step, "to", "BUFFER");
  if (to.is_map()) {
    check_keys(to, "symbol");
    const Node& symbol = required(to, "symbol", "filter");
    require_gpu(symbol, context);
    copy.to = target_of(symbol, step, context);
  } else {
    copy.to = place_of(to, context);
  }
  return copy;
}

Steps load_steps(const Node* list, const StepContext& context);

RepeatStep load_repeat(const Node& step, const StepContext& context) {
  RepeatStep loop{.passes = optional_expression(step, "repeat").value_or(Expression("1", step.at)),
                  .index = scalar_or(step, "index", ""),
                  .steps = load_steps(step.find("steps"), context)};
  if (const Node* index = step.find("index"); index != nullptr && !is_identifier(loop.index)) {
    throw InputError(index->at, text("'{}' cannot be a name", loop.index), "write 'index: i'");
  }
  if (const Node* swap = step.find("swap")) {
    for (const Node& name : items_of(*swap)) {
      loop.swap.push_back(context.buffers[index_among(scalar_of(name), name.at, "buffer", context.buffers)]);
    }
    if (loop.swap.size() != 2 || loop.swap[0] == loop.swap[1]) {
      throw InputError(swap->at, "'swap' must name two different buffers", "write 'swap: [a, b]'");
    }
  }
  return loop;
}

Step load_step(const Node& node, const StepContext& context) {
  const std::vector<std::string> kinds = {"launch", "call", "copy", "fill", "repeat"};
  const auto found =
      std::ranges::find_if(kinds, [&](const std::string& key) { return node.find(key) != nullptr; });
  if (found == kinds.end() && (node.find("if") == nullptr || node.find("steps") == nullptr)) {
    const bool keyed = node.is_map() && !node.items.empty();
    throw InputError(keyed ? node.items[0].key_at : node.at, "this step does not say what it does",
                     suggest(keyed ? node.items[0].key : "", kinds));
  }
  const std::string kind = found == kinds.end() ? "group" : *found;
  check_keys(node, kind + " step");

  Step step{.condition = optional_expression(node, "if"),
            .at = kind == "group" ? node.at : node.find(kind)->at};
  if (kind == "launch") {
    step.action = load_launch(node, context);
  } else if (kind == "call") {
    step.action = load_call(node, context);
  } else if (kind == "copy") {
    step.action = load_copy(node, context);
  } else if (kind == "fill") {
    step.action = FillStep{place_of(*node.find("fill"), context), expression_of(required(node, "value", "0")),
                           optional_expression(node, "count")};
  } else {
    step.action = load_repeat(node, context);
  }
  return step;
}

Steps load_steps(const Node* list, const StepContext& context) {
  Steps steps;
  if (list == nullptr || (list->is_list() && list->items.empty())) return steps;
  for (const Node& item : items_of(*list)) steps.push_back(load_step(item, context));
  return steps;
}

void add_buffers(const std::vector<Argument>& arguments, std::vector<std::string>& names) {
  for (const Argument& argument : arguments) {
    std::visit(
        Overloaded{[](const Expression&) {}, [&](const Place& place) { names.push_back(place.buffer); },
                   [&](const std::vector<Argument>& fields) { add_buffers(fields, names); },
                   [&](const TensorMapArgument& map) { names.push_back(map.place.buffer); }},
        argument.value);
  }
}

}  // namespace

CallStep load_call(const Node& step, const StepContext& context) {
  const Node& name = *step.find("call");
  if (!is_identifier(scalar_of(name))) {
    throw InputError(name.at, text("'{}' is not the name of a C function", name.scalar),
                     "declare it as extern \"C\" int f(void* const* args, void* stream)");
  }
  CallStep call{target_of(name, step, context), load_arguments(step.find("args"), context)};
  for (const Argument& argument : call.arguments) {
    if (!std::holds_alternative<Expression>(argument.value) &&
        !std::holds_alternative<Place>(argument.value)) {
      throw InputError(argument.at, "a call takes only buffers and numbers", "pass the fields one by one");
    }
  }
  return call;
}

StepLists load_step_lists(const Node& variant, const StepContext& context) {
  const Node& timed = required(variant, "steps", "[{launch: add, args: [n, x], cover: n}]");
  items_of(timed);
  return {load_steps(variant.find("setup"), context), load_steps(variant.find("before"), context),
          load_steps(&timed, context), load_steps(variant.find("after"), context),
          load_steps(variant.find("teardown"), context)};
}

std::vector<std::string> buffers_named(const Steps& steps) {
  std::vector<std::string> names;
  for_each_step(steps, [&](const Step& step) {
    std::visit(Overloaded{[&](const LaunchStep& launch) { add_buffers(launch.arguments, names); },
                          [&](const CallStep& call) { add_buffers(call.arguments, names); },
                          [&](const CopyStep& copy) {
                            names.push_back(copy.from.buffer);
                            if (const auto* to = std::get_if<Place>(&copy.to)) names.push_back(to->buffer);
                          },
                          [&](const FillStep& fill) { names.push_back(fill.place.buffer); },
                          [](const RepeatStep&) {}},
               step.action);
  });
  return names;
}

}  // namespace runner

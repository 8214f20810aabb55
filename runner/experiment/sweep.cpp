#include "experiment/sweep.h"

#include <algorithm>
#include <cmath>

#include "experiment/fields.h"

namespace runner {
namespace {

void check_length(size_t length, const Node& sweep) {
  if (length > kLongestSweep) {
    throw InputError(sweep.at, text("this sweep has more than {} values", kLongestSweep),
                     "take larger steps");
  }
}

bool is_whole(const Value& value) { return !std::holds_alternative<double>(whole_where_possible(value)); }

// To the place of the 15th digit of `scale`.
double rounded(double value, double scale) {
  if (value == 0 || !std::isfinite(value) || !std::isfinite(scale)) return value;
  const auto place = [](double number) { return static_cast<int>(std::floor(std::log10(std::abs(number)))); };
  const int digits = 15 - (place(scale) - place(value));
  return digits < 1 ? 0 : std::strtod(text("{:.{}g}", value, digits).c_str(), nullptr);
}

void expand_range(const Node& range, const ScopeFor& scope_for, std::vector<Node>& values) {
  check_keys(range, "range");
  const Expression from = expression_of(required(range, "from", "32"));
  const Expression to = expression_of(required(range, "to", "1024"));
  const auto times = optional_expression(range, "times");
  if (times && range.find("step") != nullptr) {
    throw InputError(range.at, "this range has both 'step' and 'times'", "keep one of them");
  }
  const Expression stride =
      times.value_or(optional_expression(range, "step").value_or(Expression("1", range.at)));
  scope_for(from);
  scope_for(to);
  const Scope& scope = scope_for(stride);
  const double direction = times ? stride.real(scope) - 1 : stride.real(scope);
  if (direction == 0 || (to.real(scope) - from.real(scope)) * direction < 0 ||
      (times && (from.real(scope) <= 0 || to.real(scope) <= 0 || stride.real(scope) <= 0))) {
    throw InputError(stride.location(), "this range never gets from 'from' to 'to'",
                     "'step' must lead towards 'to'; 'times' needs bounds above 0 and a factor other than 1");
  }

  const auto add = [&](const Value& value) {
    values.push_back({.at = range.at, .scalar = to_string(value), .key = range.key});
    check_length(values.size(), range);
  };
  if (is_whole(from.evaluate(scope)) && is_whole(to.evaluate(scope)) && is_whole(stride.evaluate(scope))) {
    const int64_t last = to.integer(scope);
    const int64_t by = stride.integer(scope);
    for (int64_t value = from.integer(scope); direction > 0 ? value <= last : value >= last;) {
      add(value);
      if (times ? __builtin_mul_overflow(value, by, &value) : __builtin_add_overflow(value, by, &value))
        break;
    }
    return;
  }
  // Rounded to 15 digits, so that steps of 0.1 give 0.3 and reach 1. A sum's digits are those of its larger
  // term, or -0.3 + 3 * 0.1 would miss 0.
  for (double k = 0;; ++k) {
    const double exact =
        times ? from.real(scope) * std::pow(stride.real(scope), k) : from.real(scope) + k * direction;
    const double value = rounded(exact, times ? exact : std::max(std::abs(exact), std::abs(k * direction)));
    if ((value - to.real(scope)) * direction > 0) break;
    add(value);
  }
}

bool is_range(const Node& node) { return node.find("from") != nullptr || node.find("to") != nullptr; }

// The axes of "64x4" or "64 x 4"; none where the text is something else.
std::vector<Expression> literal_axes(const Node& node) {
  std::vector<Expression> axes;
  std::string typed = node.scalar;
  std::ranges::replace(typed, 'X', 'x');
  if (typed.starts_with("0x")) return {};
  for (const std::string& part : split(typed, 'x')) {
    if (trim(part).empty() || trim(part).find_first_not_of("0123456789") != std::string::npos) return {};
    axes.emplace_back(part, node.at);
  }
  return axes;
}

// In a kernel [16, 16] is one shape. In a sweep it would be the same block of 16 threads twice.
void refuse_square_as_list(const Node& sweep) {
  if (sweep.key != "block" || !sweep.is_list() || sweep.items.size() != 2) return;
  const std::string& side = sweep.items[0].scalar;
  if (side == sweep.items[1].scalar && std::ranges::contains(split("2 4 8 16 32", ' '), side)) {
    throw InputError(sweep.at, text("this sweeps a block of {} threads twice", side),
                     text("for one block with two axes, write {0}x{0}", side));
  }
}

void expand_product(const Node& map, const ScopeFor& scope, std::vector<LaunchShape>& shapes) {
  check_keys(map, "axes");
  const Node one{.scalar = "1"};
  std::vector<LaunchShape> product = {{LaunchShape::Kind::kAxes, {}}};
  for (const char* axis : {"x", "y", "z"}) {
    const Node* sweep = map.find(axis);
    const std::vector<Node> values = expand_sweep(sweep != nullptr ? *sweep : one, scope);
    check_length(shapes.size() + product.size() * values.size(), map);
    std::vector<LaunchShape> longer;
    for (const LaunchShape& shape : product) {
      for (const Node& value : values) longer.emplace_back(shape).axes.push_back(expression_of(value));
    }
    product = std::move(longer);
  }
  shapes.append_range(product);
}

}  // namespace

std::vector<Node> expand_sweep(const Node& sweep, const ScopeFor& scope) {
  std::vector<Node> values;
  for (const Node& item : items_of(sweep)) {
    if (item.is_map()) {
      expand_range(item, scope, values);
    } else {
      scalar_of(item);
      values.push_back(item);
    }
  }
  return values;
}

LaunchShape grid_of(const Node& node) {
  LaunchShape shape{LaunchShape::Kind::kAxes, {}};
  if (node.is_map()) {
    check_keys(node, "axes");
    for (const char* axis : {"x", "y", "z"})
      shape.axes.push_back(optional_expression(node, axis).value_or(Expression("1")));
    return shape;
  }
  if (node.scalar == "auto") return {LaunchShape::Kind::kAuto, {}};
  if (node.scalar == "resident") return {LaunchShape::Kind::kResident, {}};
  const auto is_shape = [](const Node& item) { return literal_axes(item).size() > 1; };
  if (std::ranges::any_of(node.items, is_shape)) {
    throw InputError(node.at, "this must be one shape, not a list of them",
                     "sweep shapes under the experiment's 'launch'");
  }
  shape.axes = literal_axes(node);
  if (shape.axes.empty()) shape.axes = expressions_of(&node);
  if (shape.axes.size() > 3)
    throw InputError(node.at, "this shape has more than three axes", "write 256, 64x4 or 4x4x8");
  return shape;
}

LaunchShape block_of(const Node& node) {
  LaunchShape shape = grid_of(node);
  if (shape.kind != LaunchShape::Kind::kAxes) {
    throw InputError(node.at, text("only a grid can be '{}'", node.scalar), "write 256, 64x4 or 4x4x8");
  }
  return shape;
}

std::vector<LaunchShape> expand_shapes(const Node& sweep, const ScopeFor& scope,
                                       LaunchShape (*shape_of)(const Node&)) {
  refuse_square_as_list(sweep);
  std::vector<LaunchShape> shapes;
  for (const Node& item : items_of(sweep)) {
    if (is_range(item)) {
      for (const Node& value : expand_sweep(item, scope)) shapes.push_back(shape_of(value));
    } else if (item.is_map()) {
      expand_product(item, scope, shapes);
    } else {
      shapes.push_back(shape_of(item));
    }
    check_length(shapes.size(), sweep);
  }
  return shapes;
}

Dim3 evaluate_axes(const std::vector<Expression>& axes, const Scope& scope, const std::string& what,
                   int64_t least, int64_t most) {
  Dim3 shape = {1, 1, 1};
  for (size_t i = 0; i < axes.size(); ++i) shape.at(i) = integer_within(axes[i], scope, what, least, most);
  return shape;
}

Dim3 evaluate_block(const LaunchShape& block, const Scope& scope) {
  constexpr int64_t kBeyondAnyDevice = 1 << 20;  // keeps a block's volume within 64 bits
  return evaluate_axes(block.axes, scope, "a block's side", 1, kBeyondAnyDevice);
}

}  // namespace runner

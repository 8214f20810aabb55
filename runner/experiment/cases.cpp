#include "experiment/cases.h"

#include "experiment/choices.h"
#include "experiment/fields.h"

namespace runner {
namespace {

constexpr int64_t kMostPoints = 1'000'000'000'000'000;

}  // namespace

void define_variant(const Variant& variant, const Case& chosen, Names& names) {
  for (const Definition& param : variant.params) {
    names.define(param.name, [&param, &chosen](Names& known) {
      const auto value = chosen.params.find(param.name);
      return value != chosen.params.end() ? value->second : known.evaluate(param.value);
    });
  }
  names.define(variant.lets);
  define_choices(variant, names);
  for (size_t axis = 0; axis < 3; ++axis) {
    names.define(text("block.{}", "xyz"[axis]), [axis, &variant, &chosen](Names& known) {
      if (chosen.block) return Value((*chosen.block)[axis]);
      return axis < variant.block.axes.size() ? known.evaluate(variant.block.axes[axis]) : Value(int64_t{1});
    });
  }
}

CaseGrid::CaseGrid(const Setting& setting, const Scope& sizes, const Selection& selection, int64_t first)
    : variant_(*named(setting.experiment.kernel.variants, selection.name)),
      conditions_(selection.conditions),
      first_(first),
      chosen_{.variant = selection.name},
      names_(names_at(setting, sizes)) {
  conditions_.append_range(variant_.conditions);
  const auto grow = [&](size_t values, const Node& sweep) {
    if (__builtin_mul_overflow(points_, values, &points_) || points_ > kMostPoints) {
      throw InputError(sweep.key_at, text("'{}' has more than 10**15 combinations", variant_.name),
                       "sweep fewer values");
    }
  };
  // Sweeps see the sizes, and none of the variant's own names.
  const ScopeFor scope = [&](const Expression& expression) -> const Scope& {
    for (const std::string& name : expression.names()) {
      if (named(variant_.params, name) == nullptr && !name.starts_with("block.")) continue;
      if (names_.knows(name)) continue;
      throw InputError(expression.location(), text("a sweep cannot depend on '{}'", name),
                       "sweep both, and tie them together with 'where'");
    }
    return names_.for_reading(expression);
  };
  for (const Node& sweep : selection.params) {
    const Definition& param = *named(variant_.params, sweep.key);
    std::vector<Value>& values = params_.emplace_back(sweep.key, std::vector<Value>()).second;
    for (const Node& value : expand_sweep(sweep, scope)) {
      const Expression setting = setting_of(value, param);
      values.push_back(setting.evaluate(scope(setting)));
    }
    grow(values.size(), sweep);
  }
  if (selection.block) {
    for (const LaunchShape& block : expand_shapes(*selection.block, scope, block_of)) {
      for (const Expression& axis : block.axes) scope(axis);
      blocks_.push_back(evaluate_block(block, scope({})));
    }
    grow(blocks_.size(), *selection.block);
  }
  if (selection.grid) {
    grids_ = expand_shapes(*selection.grid, scope, grid_of);
    grow(grids_.size(), *selection.grid);
  }
  names_.reset();
  define_variant(variant_, chosen_, names_);
}

void CaseGrid::choose(int64_t index) {
  chosen_.ordinal = first_ + index;
  const auto take = [&](const auto& values) -> const auto& {
    const auto count = static_cast<int64_t>(values.size());
    return values[std::exchange(index, index / count) % count];
  };
  if (!grids_.empty()) chosen_.grid = take(grids_);
  if (!blocks_.empty()) chosen_.block = take(blocks_);
  for (size_t axis = params_.size(); axis-- > 0;)
    chosen_.params[params_[axis].first] = take(params_[axis].second);
}

Case CaseGrid::at(int64_t index) {
  choose(index);
  return chosen_;
}

bool CaseGrid::allows(int64_t index) {
  if (conditions_.empty()) return true;
  choose(index);
  names_.reset();
  for (const Expression& condition : conditions_) {
    if (condition.truth(names_.for_reading(condition))) continue;
    obstacle_ = condition;
    return false;
  }
  return true;
}

std::vector<std::vector<std::vector<double>>> CaseGrid::features() const {
  std::vector<std::vector<std::vector<double>>> axes;
  for (const auto& [name, values] : params_) {
    auto& axis = axes.emplace_back();
    for (const Value& value : values) {
      axis.push_back(
          {std::visit(Overloaded{[&](const std::string&) { return static_cast<double>(axis.size()); },
                                 [](auto number) { return static_cast<double>(number); }},
                      value)});
    }
  }
  if (!blocks_.empty()) axes.emplace_back();
  for (const Dim3& block : blocks_) {
    axes.back().emplace_back(block.begin(), block.end()).push_back(static_cast<double>(volume(block)));
  }
  if (!grids_.empty()) axes.emplace_back();
  for (size_t i = 0; i < grids_.size(); ++i) axes.back().push_back({static_cast<double>(i + 1)});
  return axes;
}

}  // namespace runner

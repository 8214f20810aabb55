// The ways to write several values, and launch shapes.
#pragma once

#include <functional>
#include <vector>

#include "device/facts.h"
#include "experiment/document.h"
#include "experiment/expression.h"

namespace runner {

inline constexpr int64_t kLongestSweep = 100'000;

// Gives the scope in which to evaluate an expression.
using ScopeFor = std::function<const Scope&(const Expression&)>;

// A scalar, a range or a list of either, as scalars. `scope` serves the ranges' bounds.
std::vector<Node> expand_sweep(const Node& sweep, const ScopeFor& scope);

struct LaunchShape {
  enum class Kind { kAuto, kResident, kAxes };

  Kind kind = Kind::kAuto;
  std::vector<Expression> axes;
};

// "auto", "resident", "64x4", an expression, or a list or {x, y, z} map of expressions.
LaunchShape grid_of(const Node& node);
LaunchShape block_of(const Node& node);  // refuses the two words

// Shapes, ranges, {x: SWEEP, y: SWEEP} products, or a list of any of them.
std::vector<LaunchShape> expand_shapes(const Node& sweep, const ScopeFor& scope,
                                       LaunchShape (*shape_of)(const Node&));

Dim3 evaluate_axes(const std::vector<Expression>& axes, const Scope& scope, const std::string& what,
                   int64_t least, int64_t most = INT64_MAX);
Dim3 evaluate_block(const LaunchShape& block, const Scope& scope);

}  // namespace runner

// A variant's steps. The same types serve the kernel file and the plan: planning drops the steps that are off
// and fills in what does not depend on a loop's index.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "experiment/paths.h"
#include "experiment/sweep.h"

namespace runner {

// "buffer" or "buffer + offset", in elements.
struct Place {
  std::string buffer;
  Expression offset;
  Location at;
};

struct TensorMapArgument {
  Place place;
  std::vector<Expression> shape, box;  // slowest axis first
  Expression swizzle;
};

struct Argument {
  std::variant<Expression, Place, std::vector<Argument>, TensorMapArgument> value;  // the list is a struct
  Location at;
};

// Something in a source file.
struct Target {
  std::string name, source;
  size_t unit = 0, entry = 0;  // in a plan
};

struct LaunchStep {
  Target kernel;
  std::vector<Argument> arguments;
  std::optional<LaunchShape> block, grid;  // always there in a plan
  std::vector<Expression> cover;
  Expression shared, cooperative, overlap;
  std::optional<Expression> carveout;
  std::optional<LaunchShape> cluster;
};

struct CallStep {
  Target function;
  std::vector<Argument> arguments;
};

struct CopyStep {
  Place from;
  std::variant<Place, Target> to;
  std::optional<Expression> count;
};

struct FillStep {
  Place place;
  Expression value;
  std::optional<Expression> count;
};

struct Step;

// A group is a loop of one pass.
struct RepeatStep {
  Expression passes;
  std::string index;
  std::vector<Step> steps;
  std::vector<std::string> swap;  // none or two
};

struct Step {
  std::variant<LaunchStep, CallStep, CopyStep, FillStep, RepeatStep> action;
  std::optional<Expression> condition;
  Location at;
};

using Steps = std::vector<Step>;

struct StepLists {
  Steps setup, before, timed, after, teardown;

  auto all() const { return std::array{&setup, &before, &timed, &after, &teardown}; }
};

// What reading a step needs to know of its variant.
struct StepContext {
  Folder folder;
  std::vector<std::string> buffers;
  std::string source;  // may be empty
  DeviceKind device = DeviceKind::kCuda;
};

StepLists load_step_lists(const Node& variant, const StepContext& context);
CallStep load_call(const Node& step, const StepContext& context);

// Calls `visit` for each step, those inside loops too.
template <class Visit>
void for_each_step(const Steps& steps, const Visit& visit) {
  for (const Step& step : steps) {
    visit(step);
    if (const auto* loop = std::get_if<RepeatStep>(&step.action)) for_each_step(loop->steps, visit);
  }
}

// The buffers that the steps name.
std::vector<std::string> buffers_named(const Steps& steps);

}  // namespace runner

// An experiment file with its kernel, checked for everything that does not depend on the device.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/kernel.h"

namespace runner {

struct Sampling {
  std::optional<int64_t> repetitions;  // none: until the median is known well enough
  int64_t warmup = 1;
  Cache cache = Cache::kCold;
  std::optional<Timer> timer;
  double timeout = 60;  // seconds
  bool energy = false;
};

enum class Strategy { kAll, kRandom, kGuided };

// Budgets are for each size.
struct SearchSpec {
  Strategy strategy = Strategy::kAll;
  std::optional<int64_t> budget;
  std::optional<double> seconds;
};

// A variant with the sweeps and conditions that apply to it.
struct Selection {
  std::string name;
  std::optional<Node> block, grid;
  std::vector<Node> params;
  std::vector<Expression> conditions;
};

struct SaveSpec {
  std::string name;     // of the buffer
  std::string pattern;  // the path, with {size} for each size's value
  Format format = Format::kRaw;
  Location at;
};

struct Experiment {
  std::string name, description;
  Roots roots;
  fs::path file;
  Kernel kernel;
  std::vector<Node> size_maps;
  std::vector<std::string> words;  // that sizes and parameters take, so that conditions can name them bare
  std::vector<Selection> selections;
  bool variants_named = false;
  SearchSpec search;
  Sampling sampling;
  uint64_t seed = 1;
  std::vector<SaveSpec> saves;
  Location sweep_at;  // where to point when the sweep as a whole is at fault
};

// `overrides` are --set assignments.
Experiment load_experiment(const fs::path& file, const std::vector<std::string>& overrides,
                           const Roots& roots);

// The settings that have defaults, as overrides which pin them.
std::vector<std::string> pinned_settings(const Experiment& experiment);

}  // namespace runner

// From a CUDA source to a first experiment.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace runner::init {

struct Written {
  std::vector<std::string> kernels;  // now variants
  std::vector<std::string> others;   // the source's remaining kernels
  std::vector<std::string> guessed_macros;
};

// Takes the kernel `wanted`, or else the first that compiles, and those with the same parameters. Never
// replaces a file.
Written write_experiment(const fs::path& source, const std::optional<std::string>& wanted,
                         const fs::path& output);

}  // namespace runner::init

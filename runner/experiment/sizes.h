// An experiment's problem sizes, and what all cases of one size share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/data_files.h"
#include "experiment/experiment.h"
#include "experiment/names.h"
#include "experiment/plan.h"

namespace runner {

// An experiment on one device.
struct Setting {
  const Experiment& experiment;
  DeviceFacts device;
  DataFiles& files;
};

// Each has a value for every size of the kernel.
std::vector<Scope> list_sizes(const Setting& setting);

// Device facts, sizes, the kernel's derived values and its buffers' counts.
Names names_at(const Setting& setting, const Scope& sizes);

struct SizePlan {
  Scope scope;
  std::vector<BufferPlan> buffers;
  std::vector<Check> checks;
  std::optional<double> bytes, flops, items;
  std::string inputs_hash;
};

SizePlan plan_size(const Setting& setting, const Scope& sizes);

// Where `save` puts its buffer at these sizes: always in the user's own folders, never in an unpacked
// archive.
fs::path save_path(const Experiment& experiment, const SaveSpec& save, const Scope& sizes);

}  // namespace runner

#pragma once

#include <memory>

#include "device/cuda/gpu.h"

namespace runner::cuda {

// `device` does the copies and fills.
std::unique_ptr<Code> load_code(const Gpu& gpu, Device& device, std::vector<Unit> units,
                                std::vector<Artifact> artifacts);

}  // namespace runner::cuda

#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "device/device.h"

namespace runner {

// The GPUs that CUDA_VISIBLE_DEVICES lets this process see; none where there is no NVIDIA driver.
// A driver that is there and fails is a MachineError. Makes no context.
std::vector<DeviceFacts> list_gpus();

// The runner's own kernels, whose source is below `builtin`.
Unit support_unit(const std::string& builtin, const DeviceFacts& gpu);

// `support` gives that unit's artifact. It is called once the context is made, so the compile can go on
// meanwhile.
std::unique_ptr<Device> open_gpu(const DeviceFacts& gpu, const std::function<Artifact()>& support);

}  // namespace runner

// The CPU as a real device: it runs `call` steps, and is verified and sampled as a GPU is.
#pragma once

#include <memory>

#include "device/device.h"

namespace runner {

DeviceFacts cpu_facts();
std::unique_ptr<Device> open_cpu();

}  // namespace runner

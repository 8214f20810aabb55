// Buffers in the host's own memory.
#pragma once

#include <cstdint>

#include "device/device.h"

namespace runner {

// What can be had without swapping or meeting the control group's limit.
int64_t available_host_memory();

// Page-aligned, between two pages that fault when touched. Throws OutOfMemory.
Allocation allocate_host(size_t bytes);

// Both use all cores for a large buffer.
void generate_on_host(const View& view, const Generator& generator);
Findings inspect_on_host(const Inspection& job);

// Removes the buffer from every cache of every core.
void evict_from_caches(const View& view);

}  // namespace runner

// Kernels by name. A built-in one is an ordinary kernel file that the build put into the binary.
#pragma once

#include <string>
#include <vector>

#include "experiment/kernel.h"

namespace runner {

std::vector<std::string> registered_kernels(const Roots& roots);

// The kernel file that a registry name or a path stands for.
fs::path find_kernel_file(const Node& name, const Folder& folder);

Kernel load_kernel_file(const fs::path& file, const Roots& roots);

// What messages call a file: short where it is below the current folder or built in.
std::string shown_name(const Roots& roots, const fs::path& file);

}  // namespace runner

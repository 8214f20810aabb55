// The compilers. Each throws CaseError with the compiler's messages, or MachineError where it is missing.
#pragma once

#include <optional>
#include <string>

#include "base/files.h"
#include "compile/unit.h"

namespace runner {

// NVRTC is ten times quicker than nvcc, and refuses files with system headers or host code. Those go to nvcc.
// `scratch` is an empty folder.
Artifact compile(const Unit& unit, const fs::path& scratch);

// Changes whenever the same unit and files might compile to something else.
std::string toolchain_identity(Unit::Kind kind);

// Nothing where NVRTC is missing or refuses the unit.
std::optional<Artifact> compile_with_nvrtc(const Unit& unit, const fs::path& scratch);

// The architecture and the language standard, unless the unit's own options set them.
std::vector<std::string> default_cuda_options(const Unit& unit);

}  // namespace runner

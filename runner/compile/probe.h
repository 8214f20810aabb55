// The text that is really compiled: the defines, the user's source, and empty kernels whose mangled names
// tell each entry's symbol and parameter types. Both CUDA compilers give those without a GPU. No probe takes
// a kernel's address in code, as that changes how the kernel itself is compiled.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compile/unit.h"

namespace runner {

// Defines are in the text, not on the command line, where a name such as T would break CUDA's own headers.
std::string wrapper_source(const Unit& unit);

// One for each of the module's entries, from its PTX and the assembler's verbose log.
std::vector<Symbol> read_symbols(const Unit& unit, std::string_view ptx, std::string_view log);

}  // namespace runner

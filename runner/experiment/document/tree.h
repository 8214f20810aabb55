#pragma once

#include "experiment/document.h"
#include "experiment/document/source.h"

namespace runner::document {

inline constexpr size_t kDeepestNesting = 64;

// Reads the source from `start` on. Throws InputError.
Node read_tree(const Source& source, size_t start = 0);

}  // namespace runner::document

#pragma once

#include "init/signature.h"

namespace runner::init {

// The text of an experiment with a variant for each signature. `source` is the path as the file names it.
std::string draft_experiment(const std::vector<Signature>& signatures, const Outline& outline,
                             const std::string& source);

}  // namespace runner::init

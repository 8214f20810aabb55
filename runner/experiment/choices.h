// A variant's `choose`: names that take the combination of values for which `minimize` is least.
#pragma once

#include "experiment/names.h"

namespace runner {

// Adds the chosen names to `names`. The choice is made when one of them is first read.
void define_choices(const Variant& variant, Names& names);

}  // namespace runner

// From declared buffers to concrete ones.
#pragma once

#include <optional>

#include "experiment/data_files.h"
#include "experiment/names.h"
#include "experiment/plan.h"

namespace runner {

// Makes count(b) and has_file(b) readable for each buffer.
void define_counts(const std::vector<BufferSpec>& buffers, DataFiles& files, Names& names);

BufferPlan plan_buffer(const BufferSpec& buffer, uint64_t seed, DataFiles& files, Names& names);

// `shared` is the kernel's tolerance.
Check plan_check(const BufferSpec& buffer, const BufferPlan& plan, const std::optional<ToleranceSpec>& shared,
                 DataFiles& files, Names& names);

// The value of `expression` as an element of `type`.
Bits element_of(const Expression& expression, const Scope& scope, Type type);

}  // namespace runner

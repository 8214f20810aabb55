// Between the values of a run and the rows of the store.
#pragma once

#include <string>

#include "experiment/cases.h"
#include "store/records.h"

namespace runner {

DeviceRecord record_of(const DeviceFacts& device);

// A new run of `experiment` on this machine.
RunRecord record_of(const Experiment& experiment);

// JSON objects, with the keys in the order of `definitions`.
std::string json_of(const Scope& values, const std::vector<Definition>& definitions);
std::string declared_json(const Case& chosen, const Variant& variant);

// The case and the sizes that a row came from. Throw InputError where the row is not one that we wrote.
Case case_of(const CaseRecord& record);
Scope sizes_of(const CaseRecord& record);

}  // namespace runner

// What one output must be, and how closely.
#pragma once

#include <optional>

#include "measure/trial.h"

namespace runner {

struct Expectation {
  std::string name;
  Storage values, slack;
  double abs = 0, rel = 0, weight = 0;

  // `job`, made to compare with these values.
  Inspection applied_to(Inspection job) const;
};

// From the check's file, else from the reference, which has run; nothing where there is neither. Throws
// InputError where the values are not finite, or where the tolerance is so wide that zeros would pass.
std::optional<Expectation> make_expectation(Device& device, const Check& check, const Scope& scope,
                                            const Trial* reference);

// The element at `index`, for messages.
Bits fetch_element(Device& device, const View& view, int64_t index);

}  // namespace runner

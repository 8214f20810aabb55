#pragma once

#include <map>
#include <string>
#include <vector>

#include "compile/unit.h"
#include "experiment/kernel.h"

namespace runner {

// Gathers a case's steps into units to compile, one for each source and kind. Each `add` tells the target
// which unit and entry it became.
class UnitList {
 public:
  UnitList(const Variant& variant, const Scope& scope, const DeviceFacts& device);

  void add_kernel(Target& kernel, const std::vector<Argument>& arguments);
  void add_variable(Target& variable);
  void add_function(Target& function);
  // A buffer's `init` is the same for every variant, so it gets none of the variant's defines and options.
  void add_generator(Target& function);

  std::vector<Unit> take() { return std::move(units_); }

 private:
  Unit unit_for(const Target& target, Unit::Kind kind, bool variants_own) const;
  Entry& add(Target& target, Unit unit);

  const Variant& variant_;
  const Scope& scope_;
  const DeviceFacts& device_;
  std::map<std::string, std::string> defines_;
  std::vector<Unit> units_;
};

}  // namespace runner

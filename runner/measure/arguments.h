// A launch's arguments as bytes, checked against the kernel's real parameter types.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "compile/unit.h"
#include "device/operations.h"
#include "experiment/steps.h"

namespace runner {

struct ArgumentContext {
  ScopeFor scope;
  std::function<View(const Place&)> view;  // from the place to the buffer's end
};

// Throws InputError, showing the signature.
std::vector<std::variant<std::string, TensorMap>> pack_arguments(const LaunchStep& launch, const Location& at,
                                                                 const Symbol& kernel,
                                                                 const ArgumentContext& context);

// The element type that a C++ type such as "float const" or "int4" is made of; nothing for any other.
std::optional<Type> element_type_of(const std::string& cxx_type);

}  // namespace runner

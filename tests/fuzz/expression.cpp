// Any text gives a finite value or an InputError.
#include "experiment/expression.h"

#include <cmath>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace runner;
  const Scope scope = {{"n", 1000}, {"a", INT64_MAX}, {"b", INT64_MIN},
                       {"x", 2.5},  {"w", "int8"},    {"count(a)", 0}};
  try {
    const Expression expression({data, size});
    const Value value = expression.evaluate(scope);
    if (const auto* real = std::get_if<double>(&value); real != nullptr && !std::isfinite(*real))
      std::abort();
    expression.integer(scope);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}

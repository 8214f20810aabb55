// Typed access to the arguments of a `call` step.
#pragma once

#include <cstdint>

inline std::int64_t integer_argument(void* const* args, int index) {
  return *static_cast<const std::int64_t*>(args[index]);
}

// The expression must be a real one: `2.0` or `real(n)`, not `2`.
inline double real_argument(void* const* args, int index) { return *static_cast<const double*>(args[index]); }

template <typename T>
T* buffer_argument(void* const* args, int index) {
  return static_cast<T*>(args[index]);
}

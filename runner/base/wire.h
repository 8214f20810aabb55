// Plain values as bytes that only the same build reads back.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>
#include <string>

// The structured binding stops the build when a struct gains a member that is not listed.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RUNNER_WIRE(Struct, ...)                    \
  template <class Archive>                          \
  void serialize(Archive& archive, Struct& whole) { \
    auto& [__VA_ARGS__] = whole;                    \
    archive(__VA_ARGS__);                           \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace runner {

template <class T>
std::string to_wire(const T& value) {
  std::ostringstream out;
  cereal::BinaryOutputArchive{out}(value);
  return std::move(out).str();
}

template <class T>
T from_wire(std::string bytes) {
  std::istringstream in(std::move(bytes));
  T value;
  cereal::BinaryInputArchive{in}(value);
  return value;
}

}  // namespace runner

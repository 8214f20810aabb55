#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/element.h"

namespace runner {

std::vector<std::string> type_names();
std::optional<Type> type_named(std::string_view name);
std::string_view name_of(Type type);      // float32
std::string_view cxx_name_of(Type type);  // float

// The element with this value, or nothing where the type cannot hold it. Reals are rounded; overflow is
// refused.
std::optional<Bits> encode(Type type, int64_t value);
std::optional<Bits> encode(Type type, double value);

// The shortest text that reads back as the same element.
std::string element_text(Type type, Bits bits);

inline size_t bytes_of(const View& view) { return static_cast<size_t>(view.count) * size_of(view.type); }

inline View part_of(const View& view, int64_t first, int64_t count) {
  return {static_cast<char*>(view.data) + first * size_of(view.type), view.type, count};
}

}  // namespace runner

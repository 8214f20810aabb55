#pragma once

#include "data/formats.h"
#include "support/support.h"

namespace runner::test {

// Also holds the reader to its promise of pieces in order.
inline std::vector<Bits> elements_of(const DataFile& file, Type type, const Shape& shape) {
  std::vector<Bits> elements;
  read_elements(file, type, shape, [&](int64_t first, const View& piece) {
    REQUIRE(first == std::ssize(elements));
    for (int64_t i = 0; i < piece.count; ++i) elements.push_back(load(piece, i));
  });
  return elements;
}

// The values in a file with this content, as text: "1 2.5".
inline std::string values_in(Format format, std::string_view content, Type type = Type::kFloat64,
                             const Shape& shape = {}) {
  const Sandbox sandbox;
  const DataFile file{sandbox.write("data", content), format};
  std::vector<std::string> values;
  for (const Bits element : elements_of(file, type, shape.empty() ? examine(file, type) : shape)) {
    values.push_back(element_text(type, element));
  }
  return join(values, " ");
}

inline std::string refusal_of(Format format, std::string_view content, Type type = Type::kFloat64,
                              const Shape& shape = {}) {
  return refusal([&] { values_in(format, content, type, shape); });
}

inline void save(const DataFile& file, Type type, const Shape& shape, const std::vector<Bits>& elements) {
  write_elements(file, type, shape, [&](int64_t first, const View& piece) {
    for (int64_t i = 0; i < piece.count; ++i) put(piece, i, elements.at(first + i));
  });
}

}  // namespace runner::test

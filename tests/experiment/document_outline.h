#pragma once

#include "base/text.h"
#include "experiment/document.h"

namespace runner::test {

// The tree on one line. Items are parted by |, so that a comma shows as part of a scalar.
inline std::string outline(const Node& node) {
  if (node.is_scalar()) return node.scalar;
  std::vector<std::string> parts;
  parts.reserve(node.items.size());
  for (const Node& item : node.items) parts.push_back((node.is_map() ? item.key + "=" : "") + outline(item));
  return node.is_map() ? "{" + join(parts, "|") + "}" : "[" + join(parts, "|") + "]";
}

}  // namespace runner::test

// A YAML file as a tree that knows its places. yaml-cpp accepts several mistakes and loses data over them,
// so nothing else in the program sees its nodes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace runner {

// Aliases and merge keys are already expanded. No value, list or map is null.
struct Node {
  enum class Kind { kScalar, kList, kMap };

  Kind kind = Kind::kScalar;
  Location at;  // of a scalar's first character, inside any quote
  std::string scalar;
  bool quoted = false;
  std::vector<Node> items;  // of a list, or a map's values in the file's order
  std::string key;          // where this is a map's value
  Location key_at;

  bool is_scalar() const { return kind == Kind::kScalar; }
  bool is_list() const { return kind == Kind::kList; }
  bool is_map() const { return kind == Kind::kMap; }
  const Node* find(std::string_view name) const;  // null unless this is a map with that key
};

// Messages call the file `shown_name`. Both throw InputError.
Node load_document(const std::filesystem::path& path, const std::string& shown_name);
Node parse_document(const std::string& content, const std::string& shown_name);

// Applies one --set, such as "sizes.n=2**24" or "launch.block=[128, 256]". The value is YAML. Missing maps
// are made, and a path through a list of maps sets the key in each of them.
void apply_override(Node& root, const std::string& assignment);

}  // namespace runner

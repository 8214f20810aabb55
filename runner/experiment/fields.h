// Reading nodes as the things that they should be. Every function throws InputError at the node.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "experiment/document.h"
#include "experiment/expression.h"

namespace runner {

// Refuses anything but a map with the keys that keys.h lists for `kind`.
void check_keys(const Node& node, const std::string& kind);
const Node& required(const Node& map, std::string_view key, std::string_view example);

// The entries of the map under `key`, whose own keys must be identifiers; none where it is absent.
std::span<const Node> entries_of(const Node& map, const std::string& key);

// A list's items, or any other node alone. An empty list is refused.
std::span<const Node> items_of(const Node& node);

const std::string& scalar_of(const Node& node);
std::string scalar_or(const Node& map, const std::string& key, const std::string& fallback);
Expression expression_of(const Node& node);
std::optional<Expression> optional_expression(const Node& map, const std::string& key);
std::vector<Expression> expressions_of(const Node* one_or_many);
bool flag_of(const Node& node);
double seconds_of(const Node& node);  // "90", "500ms", "60s", "5min", "2h"

// The value of `expression`, which is the `what` of something and must lie between the bounds.
int64_t integer_within(const Expression& expression, const Scope& scope, const std::string& what,
                       int64_t least, int64_t most = INT64_MAX);

size_t index_among(const std::string& word, const Location& at, const std::string& what,
                   const std::vector<std::string>& names);

template <class Enum>
Enum choice_of(const Node& node, const std::vector<std::string>& names) {
  return static_cast<Enum>(index_among(scalar_of(node), node.at, node.key, names));
}

Location shifted(Location at, size_t columns);

}  // namespace runner

#include "experiment/fields.h"

#include <algorithm>
#include <charconv>

#include "data/types.h"
#include "experiment/keys.h"

namespace runner {
namespace {

std::string subject(const Node& node) { return node.key.empty() ? "this" : text("'{}'", node.key); }

// Where a key belongs that is known, but not in a map of this kind.
std::optional<std::string> home_of(const std::string& key, const std::string& kind,
                                   const std::map<std::string, std::vector<std::string>>& keys) {
  struct Move {
    const char *from, *to, *words;
  };
  constexpr std::array<Move, 8> kMoves = {{{"experiment", "launch", "under 'launch'"},
                                           {"experiment", "search", "under 'search'"},
                                           {"experiment", "kernel", "in the kernel"},
                                           {"experiment", "variant", "in one of the kernel's variants"},
                                           {"kernel", "variant", "in one of the kernel's variants"},
                                           {"kernel", "experiment", "in the experiment, outside 'kernel'"},
                                           {"variant", "launch step", "in one of the variant's 'steps'"},
                                           {"variant", "kernel", "in the kernel, outside 'variants'"}}};
  for (const Move& move : kMoves) {
    if (kind == move.from && std::ranges::contains(keys.at(move.to), key))
      return text("it belongs {}", move.words);
  }
  return std::nullopt;
}

// The nearest spelling would mislead here: float16 for float.
std::optional<std::string> type_for(const std::string& word) {
  for (const std::string& name : type_names()) {
    if (word == cxx_name_of(*type_named(name)) || word == name + "_t") return name;
  }
  if (word == "half") return "float16";
  return word == "unsigned" ? std::optional("uint32") : std::nullopt;
}

}  // namespace

void check_keys(const Node& node, const std::string& kind) {
  static const auto keys = all_keys();
  const std::vector<std::string>& known = keys.at(kind);
  if (!node.is_map()) {
    throw InputError(
        node.at, text("{} must be a map", subject(node)),
        text("write 'key: value' pairs, with a space after each colon; the keys are {}", join(known, ", ")));
  }
  for (const Node& entry : node.items) {
    if (!std::ranges::contains(known, entry.key)) {
      throw InputError(entry.key_at, text("unknown {} key '{}'", kind, entry.key),
                       home_of(entry.key, kind, keys).value_or(suggest(entry.key, known)));
    }
  }
}

const Node& required(const Node& map, std::string_view key, std::string_view example) {
  if (const Node* found = map.find(key)) return *found;
  throw InputError(map.key.empty() ? map.at : map.key_at, text("{} has no '{}'", subject(map), key),
                   text("add one, such as '{}: {}'", key, example));
}

std::span<const Node> entries_of(const Node& map, const std::string& key) {
  const Node* node = key.empty() ? &map : map.find(key);
  if (node == nullptr) return {};
  if (!node->is_map()) {
    throw InputError(node->at, text("{} must be a map", subject(*node)), "write it as {name: value, ...}");
  }
  for (const Node& entry : node->items) {
    if (!is_identifier(entry.key)) {
      throw InputError(entry.key_at, text("'{}' cannot be a name", entry.key),
                       "use letters, digits and underscores, and put a space after each colon");
    }
  }
  return node->items;
}

std::span<const Node> items_of(const Node& node) {
  if (!node.is_list()) return {&node, 1};
  if (node.items.empty()) {
    throw InputError(node.at, text("{} is an empty list", subject(node)),
                     "give at least one value, or leave the key out");
  }
  return node.items;
}

const std::string& scalar_of(const Node& node) {
  if (!node.is_scalar()) {
    throw InputError(
        node.at, text("{} must be one value, not a {}", subject(node), node.is_list() ? "list" : "map"),
        "it cannot be swept here; if it is text with brackets, braces or ': ' in it, put quotes around it");
  }
  return node.scalar;
}

std::string scalar_or(const Node& map, const std::string& key, const std::string& fallback) {
  const Node* node = map.find(key);
  return node != nullptr ? scalar_of(*node) : fallback;
}

Expression expression_of(const Node& node) { return Expression(scalar_of(node), node.at); }

std::optional<Expression> optional_expression(const Node& map, const std::string& key) {
  const Node* node = map.find(key);
  return node != nullptr ? std::optional(expression_of(*node)) : std::nullopt;
}

std::vector<Expression> expressions_of(const Node* one_or_many) {
  std::vector<Expression> expressions;
  if (one_or_many == nullptr) return expressions;
  for (const Node& item : items_of(*one_or_many)) expressions.push_back(expression_of(item));
  return expressions;
}

bool flag_of(const Node& node) {
  const std::vector<std::string> spellings = {"false", "true", "no", "yes", "off", "on"};
  return index_among(lowered(scalar_of(node)), node.at, node.key, spellings) % 2 == 1;
}

double seconds_of(const Node& node) {
  constexpr double kYear = 365 * 86400.0;
  const std::map<std::string_view, double> units = {{"", 1},   {"ms", 1e-3}, {"s", 1},
                                                    {"m", 60}, {"min", 60},  {"h", 3600}};
  const std::string& typed = scalar_of(node);
  double number = 0;
  const char* end = std::from_chars(typed.data(), typed.data() + typed.size(), number).ptr;
  const auto unit = units.find(trim(std::string_view(typed).substr(end - typed.data())));
  if (unit == units.end() || !(number > 0) || number * unit->second > kYear) {
    throw InputError(node.at, text("{} must be a time above zero and within a year", subject(node)),
                     "write it as 500ms, 60s, 5min or 2h");
  }
  return number * unit->second;
}

int64_t integer_within(const Expression& expression, const Scope& scope, const std::string& what,
                       int64_t least, int64_t most) {
  const int64_t value = expression.integer(scope);
  if (value < least || value > most) {
    throw InputError(
        expression.location(), text("{} is {}", what, value),
        value < least ? text("it must be at least {}", least) : text("it must be at most {}", most));
  }
  return value;
}

size_t index_among(const std::string& word, const Location& at, const std::string& what,
                   const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, word);
  if (found != names.end()) return found - names.begin();
  const auto type = type_for(word);
  throw InputError(
      at, text("unknown {} '{}'", what, word),
      type && std::ranges::contains(names, *type) ? text("write '{}'", *type) : suggest(word, names));
}

Location shifted(Location at, size_t columns) {
  at.column += static_cast<long long>(columns);
  return at;
}

}  // namespace runner

#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace runner {

// Out of line, so that fmt's formatting engine is compiled once and not in every source.
std::string format_packed(fmt::string_view pattern, fmt::format_args args);

template <class... Args>
std::string text(fmt::format_string<Args...> pattern, Args&&... args) {
  return format_packed(pattern, fmt::make_format_args(args...));
}

std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::vector<std::string> split(std::string_view whole, char separator);
std::string_view trim(std::string_view padded);
std::string lowered(std::string_view mixed);  // ASCII letters only

// The mend for a name that is not among `known`: "did you mean 'x'?", or else the choices.
std::string suggest(std::string_view name, const std::vector<std::string>& known);

// "1 case", "2 cases".
std::string plural(long long count, std::string_view noun);

// The item whose `name` member is `name`, or null.
template <class Items>
auto* named(Items& items, std::string_view name) {
  const auto found = std::find_if(items.begin(), items.end(), [&](auto& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

template <class Items>
std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

template <class Map>
std::vector<std::string> keys_of(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& [key, value] : map) keys.emplace_back(key);
  return keys;
}

// The visitor of a std::variant, made of one lambda for each alternative.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};

}  // namespace runner

// Unlike <cctype>, these take any char and ignore the locale.
#pragma once

#include <string_view>

namespace runner {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_name_part(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

// NUL beyond either end.
constexpr char char_at(std::string_view content, size_t i) { return i < content.size() ? content[i] : '\0'; }

constexpr size_t leading_digits(std::string_view content) {
  size_t count = 0;
  while (is_digit(char_at(content, count))) ++count;
  return count;
}

}  // namespace runner

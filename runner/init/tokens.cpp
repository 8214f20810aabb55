#include "init/tokens.h"

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "base/text.h"

namespace runner::init {
namespace {

size_t length_through(std::string_view rest, std::string_view end, size_t from) {
  const size_t found = rest.find(end, from);
  return found == std::string_view::npos ? rest.size() : found + end.size();
}

// Of the blank, comment or line splice with which `rest` starts; 0 where it starts with none.
size_t gap_length(std::string_view rest) {
  if (rest.starts_with("//")) return std::min(rest.find('\n'), rest.size());
  if (rest.starts_with("/*")) return length_through(rest, "*/", 2);
  if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) return rest.find('\n') + 1;
  return is_blank(rest[0]) || static_cast<unsigned char>(rest[0]) > 127 ? 1 : 0;
}

size_t literal_length(std::string_view rest) {
  if (rest.starts_with("R\""))
    return length_through(rest, text("){}\"", rest.substr(2, rest.find('(') - 2)), 2);
  if (rest[0] != '"' && rest[0] != '\'') return 0;
  size_t end = 1;
  while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n') end += rest[end] == '\\' ? 2 : 1;
  return std::min(end + (char_at(rest, end) == rest[0] ? 1 : 0), rest.size());
}

size_t word_length(std::string_view rest) {
  if (!is_name_part(rest[0])) return rest.starts_with("::") ? 2 : 1;
  size_t end = 1;
  const auto goes_on = [&](char c) {
    return is_name_part(c) || (is_digit(rest[0]) && (c == '.' || c == '\''));
  };
  while (goes_on(char_at(rest, end))) ++end;
  constexpr std::array<std::string_view, 4> kBuiltIns = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
  return std::ranges::contains(kBuiltIns, rest.substr(0, end)) && char_at(rest, end) == '.'
             ? std::min(end + 2, rest.size())
             : end;
}

// How many conditionals deep within an "#if 0" the line after `directive` is.
int dead_depth_after(const Tokens& directive, int depth) {
  const std::string_view kind = token_at(directive, 0);
  if (depth == 0) return directive == Tokens{"if", "0"} ? 1 : 0;
  if (kind.starts_with("if")) return depth + 1;
  return kind == "endif" || (depth == 1 && kind.starts_with("el")) ? depth - 1 : depth;
}

int depth_change(std::string_view token, std::string_view openers, std::string_view closers) {
  if (token.size() != 1) return 0;
  return static_cast<int>(openers.contains(token)) - static_cast<int>(closers.contains(token));
}

}  // namespace

Lexed lex(std::string_view source) {
  Lexed lexed;
  Tokens directive;
  bool in_directive = false;
  int dead_depth = 0;
  const auto end_directive = [&] {
    if (dead_depth == 0) lexed.directives.push_back(directive);
    dead_depth = dead_depth_after(directive, dead_depth);
    directive.clear();
    in_directive = false;
  };
  for (size_t length = 0; !source.empty(); source.remove_prefix(length)) {
    if (in_directive && source[0] == '\n') end_directive();
    length = gap_length(source);
    if (length > 0) continue;
    const size_t literal = literal_length(source);
    length = literal > 0 ? literal : word_length(source);
    const std::string_view token = literal > 0 ? "\"" : source.substr(0, length);
    if (in_directive) {
      directive.emplace_back(token);
    } else if (token == "#") {
      in_directive = true;
    } else if (dead_depth == 0) {
      lexed.code.emplace_back(token);
    }
  }
  if (in_directive) end_directive();
  return lexed;
}

std::string_view token_at(TokenSpan tokens, size_t index) {
  return index < tokens.size() ? std::string_view(tokens[index]) : "";
}

bool is_name(std::string_view token) {
  return !token.empty() && !is_digit(token[0]) && std::ranges::all_of(token, is_name_part);
}

bool has_sequence(TokenSpan tokens, const Tokens& sequence) {
  return !std::ranges::search(tokens, sequence).empty();
}

size_t closing(TokenSpan tokens, size_t open) {
  const bool angled = tokens[open] == "<";
  int depth = 0;
  for (size_t i = open; i < tokens.size(); ++i) {
    depth += angled ? depth_change(tokens[i], "<", ">") : depth_change(tokens[i], "([{", ")]}");
    if (depth == 0) return i;
  }
  return tokens.size();
}

std::vector<Tokens> parts_of(TokenSpan tokens, std::string_view separator) {
  const bool angled = separator == ",";
  std::vector<Tokens> parts(1);
  int depth = 0;
  for (const std::string& token : tokens) {
    depth += depth_change(token, angled ? "([{<" : "([{", angled ? ")]}>" : ")]}");
    if (depth <= 0 && token == separator) {
      parts.emplace_back();
    } else {
      parts.back().push_back(token);
    }
  }
  std::erase(parts, Tokens());
  return parts;
}

}  // namespace runner::init

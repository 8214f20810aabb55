#include "experiment/expression/tokens.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/ascii.h"
#include "base/lookalike.h"
#include "base/text.h"
#include "experiment/expression/operations.h"

namespace runner::expression {
namespace {

bool is_logical(std::string_view name) { return name == "and" || name == "or" || name == "not"; }

std::optional<int64_t> truth_named(std::string_view name) {
  if (name == "true" || name == "True") return 1;
  if (name == "false" || name == "False") return 0;
  return std::nullopt;
}

// Letters, digits and dots: all of "block.x", and all of a misspelt number.
std::string_view leading_name(std::string_view rest) {
  size_t size = 0;
  while (is_name_part(char_at(rest, size)) || char_at(rest, size) == '.') ++size;
  return rest.substr(0, size);
}

std::optional<int64_t> unit_named(std::string_view name) {
  if (name.ends_with('B')) name.remove_suffix(1);
  const size_t step = std::string_view("KMGT").find(char_at(name, 0));
  if (name.size() != 2 || name[1] != 'i' || step == std::string_view::npos) return std::nullopt;
  return int64_t{1} << (10 * (step + 1));
}

struct Numeral {
  std::string digits;  // without separators
  size_t size = 0;     // in the source
  int base = 10;
  bool real = false;
};

Numeral leading_numeral(std::string_view rest) {
  Numeral numeral;
  const auto ahead = [&](size_t by) { return char_at(rest, numeral.size + by); };
  const auto take = [&] { numeral.digits += rest[numeral.size++]; };
  const auto digit = [&](char c) {
    return is_digit(c) || (numeral.base == 16 && (c | ' ') >= 'a' && (c | ' ') <= 'f');
  };
  const auto take_digits = [&] {
    while (digit(ahead(0))) {
      take();
      if ((ahead(0) == '_' || ahead(0) == '\'') && digit(ahead(1))) ++numeral.size;
    }
  };
  if (rest.starts_with("0x") || rest.starts_with("0X")) numeral = {.size = 2, .base = 16};
  take_digits();
  if (numeral.base == 16) return numeral;
  if (ahead(0) == '.') {
    numeral.real = true;
    take();
    take_digits();
  }
  const bool has_sign = ahead(1) == '+' || ahead(1) == '-';
  if ((ahead(0) == 'e' || ahead(0) == 'E') && is_digit(ahead(has_sign ? 2 : 1))) {
    numeral.real = true;
    take();
    if (has_sign) take();
    take_digits();
  }
  return numeral;
}

Operand value_of(const Numeral& numeral, int64_t unit) {
  const char* first = numeral.digits.data();
  const char* last = first + numeral.digits.size();
  if (!numeral.real) {
    int64_t value = 0;
    if (std::from_chars(first, last, value, numeral.base).ec != std::errc{} ||
        __builtin_mul_overflow(value, unit, &value)) {
      throw Mistake{"this number does not fit in a 64-bit integer", "where a real will do, write one: 1e30"};
    }
    return integer_operand(value);
  }
  double value = 0;
  if (std::from_chars(first, last, value).ec != std::errc{})
    throw Mistake{"this number is out of a real's range"};
  Operand real = real_operand(value * static_cast<double>(unit));
  if (unit > 1) return real.real == std::floor(real.real) ? integer_operand(as_integer(real)) : real;
  long double finer = 0;
  real.exact = value >= 0x1p53 && std::from_chars(first, last, finer).ec == std::errc{} && finer == value;
  return real;
}

Token number_token(std::string_view rest) {
  const Numeral numeral = leading_numeral(rest);
  const std::string_view suffix = leading_name(rest.substr(numeral.size));
  const std::string_view spelling = rest.substr(0, numeral.size + suffix.size());
  const size_t unit_start = std::min(rest.find_first_not_of(' ', numeral.size), rest.size());
  const std::string_view unit_name = leading_name(rest.substr(unit_start));
  if (!numeral.digits.empty()) {
    if (const std::optional<int64_t> unit = unit_named(unit_name)) {
      return {Token::Kind::kNumber, rest.substr(0, unit_start + unit_name.size()), 0,
              value_of(numeral, *unit)};
    }
    if (suffix.empty() || (numeral.real && (suffix == "f" || suffix == "F"))) {
      return {Token::Kind::kNumber, spelling, 0, value_of(numeral, 1)};
    }
  }
  throw Mistake{
      text("'{}' is not a number", spelling),
      "write numbers as 1048576, 1_048_576, 1e6, 2**20 or 64Mi (units: Ki, Mi, Gi, Ti), and multiply with *"};
}

Token name_token(std::string_view rest) {
  const std::string_view name = leading_name(rest);
  if (const std::optional<int64_t> value = truth_named(name)) {
    return {Token::Kind::kNumber, name, 0, integer_operand(*value)};
  }
  return {is_logical(name) ? Token::Kind::kSymbol : Token::Kind::kName, name};
}

Token word_token(std::string_view rest) {
  const size_t close = rest.find(rest[0], 1);
  if (close == std::string_view::npos)
    throw Mistake{"this quote is not closed", text("end the word with {}", rest[0])};
  return {Token::Kind::kWord, rest.substr(0, close + 1)};
}

Mistake stray_character(std::string_view rest) {
  if (const std::optional<Lookalike> found = find_lookalike(rest); found && found->offset == 0) {
    return {found->problem, found->mend};
  }
  const std::string problem = "this character has no meaning in an expression";
  switch (rest[0]) {
    case '=':
      return {problem, "compare with ==, !=, <= or >="};
    case '&':
    case '|':
      return {problem, "join conditions with 'and' or 'or'"};
    case '?':
      return {problem, "choose with if(condition, a, b)"};
    default:
      return {problem};
  }
}

Token symbol_token(std::string_view rest) {
  size_t size = std::string_view("(),!").contains(rest.substr(0, 1)) ? 1 : 0;
  for (const Operator& candidate : operators()) {
    if (rest.starts_with(candidate.name)) size = std::max(size, candidate.name.size());
  }
  if (size == 0) throw stray_character(rest);
  return {Token::Kind::kSymbol, rest.substr(0, size)};
}

Token leading_token(std::string_view rest) {
  if (is_digit(rest[0]) || (rest[0] == '.' && is_digit(char_at(rest, 1)))) return number_token(rest);
  if (is_name_part(rest[0])) return name_token(rest);
  return rest[0] == '\'' || rest[0] == '"' ? word_token(rest) : symbol_token(rest);
}

// min(n, 65,536) and max(1,024) would pass for calls with one more argument. Zeros or spacing give them away.
bool is_thousands_comma(std::string_view source, size_t i, const Token& before) {
  const size_t digits = before.spelling.size();
  return source[i] == ',' && before.offset + digits == i && digits <= 3 &&
         leading_digits(before.spelling) == digits && leading_digits(source.substr(i + 1)) == 3 &&
         (source[i + 1] == '0' || source.contains(", "));
}

}  // namespace

bool is_keyword(std::string_view name) { return is_logical(name) || truth_named(name).has_value(); }

std::vector<Token> tokens_of(std::string_view source) {
  std::vector<Token> tokens;
  size_t offset = 0;
  try {
    while (offset < source.size()) {
      if (is_blank(source[offset])) {
        ++offset;
        continue;
      }
      if (!tokens.empty() && is_thousands_comma(source, offset, tokens.back())) {
        throw Mistake{"a number cannot hold commas",
                      "write 1_000_000 or 1000000; put a space after a comma between arguments"};
      }
      tokens.push_back(leading_token(source.substr(offset)));
      tokens.back().offset = offset;
      offset += tokens.back().spelling.size();
    }
  } catch (Mistake& mistake) {
    mistake.offset = offset;
    throw;
  }
  tokens.push_back({Token::Kind::kEnd, "", source.size()});
  return tokens;
}

}  // namespace runner::expression

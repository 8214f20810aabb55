#include "data/lines.h"

#include <algorithm>
#include <charconv>

#include "base/ascii.h"
#include "base/files.h"
#include "base/lookalike.h"
#include "base/text.h"

namespace runner {
namespace {

constexpr size_t kLongestPart = size_t{1} << 16;
constexpr size_t kLongestNumber = 1000;

// invalid_argument unless all of `digits` is the number.
template <class Number>
std::errc parse(std::string_view digits, Number& value) {
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  return end == digits.end() ? error : std::errc::invalid_argument;
}

// Integers are never taken through a double, which would round those above 2^53; nor is a float32, which
// would be rounded twice.
std::optional<Bits> parse_directly(std::string_view digits, Type type) {
  if (type == Type::kFloat32) {
    if (float value = 0; parse(digits, value) == std::errc{}) return same_bytes<unsigned>(value);
  } else if (type == Type::kUint64) {
    if (Bits value = 0; parse(digits, value) == std::errc{}) return value;
  } else if (!is_real(type)) {
    if (int64_t value = 0; parse(digits, value) == std::errc{}) return encode(type, value);
  }
  return std::nullopt;
}

// For spellings such as 9.007199254740993e15.
std::optional<Bits> parse_large_integer(std::string_view digits, Type type) {
  long double value = 0;
  if (parse(digits, value) != std::errc{} || value != std::floor(value)) return std::nullopt;
  if (value >= -0x1p63L && value < 0x1p63L) return encode(type, static_cast<int64_t>(value));
  if (type == Type::kUint64 && value > 0 && value < 0x1p64L) return static_cast<Bits>(value);
  return std::nullopt;
}

InputError not_a_number(const Line& line, std::string_view field) {
  if (line.content.contains({"\0", 1}) || line.content.starts_with("\xFF\xFE")) {
    return file_error(line.file, "this is a binary or UTF-16 file",
                      "save it as UTF-8 text, or name its real format");
  }
  if (const std::optional<Lookalike> found = find_lookalike(field)) {
    return error_at(line, field.substr(found->offset), found->problem, found->mend);
  }
  return error_at(line, field, text("'{}' is not a number", field.substr(0, 40)),
                  "write numbers as 1234, -1.5 or 2.5e-3, and start a heading or a comment with #");
}

}  // namespace

void read_lines(const std::string& path, const std::function<void(const Line&)>& take) {
  Line line{path};
  const auto hand_over = [&](std::string_view content, bool ends) {
    if (line.skipped == 0 && content.starts_with(kByteOrderMark))
      content.remove_prefix(kByteOrderMark.size());
    line.content = content;
    line.ends = ends;
    take(line);
    line.number += ends ? 1 : 0;
    line.skipped = ends ? 0 : line.skipped + content.size();
  };
  std::string pending;
  bool after_return = false;
  read_pieces(path, [&](std::string_view piece) {
    size_t start = 0;
    size_t i = pending.size();
    const std::string_view all = pending += piece;
    for (; i < all.size(); ++i) {
      const char c = all[i];
      if (c == '\n' || c == '\r') {
        if (c == '\r' || !after_return) hand_over(all.substr(start, i - start), true);
        start = i + 1;
      }
      after_return = c == '\r';
    }
    if (const std::string_view rest = all.substr(start); rest.size() > kLongestPart) {
      const size_t size = std::min(rest.find_last_of(" \t,;"), rest.size() - 1) + 1;
      hand_over(rest.substr(0, size), false);
      start += size;
    }
    pending.erase(0, start);
  });
  if (!pending.empty() || line.skipped > 0) hand_over(pending, true);
}

InputError error_at(const Line& line, std::string_view place, const std::string& problem,
                    const std::string& mend) {
  const long long column = place.data() - line.content.data() + 1;
  if (line.skipped > 0) {
    return file_error(text("{}:{}:{}", line.file, line.number, line.skipped + column), problem, mend);
  }
  const auto source =
      std::make_shared<const SourceText>(SourceText{line.file, std::string(line.content), line.number});
  return {{source, line.number, column}, problem, mend};
}

InputError file_error(const std::string& path, const std::string& problem, const std::string& mend) {
  return {{std::make_shared<const SourceText>(SourceText{path})}, problem, mend};
}

Bits parse_element(const Line& line, std::string_view field, Type type) {
  if (field.size() > kLongestNumber) throw not_a_number(line, field);
  std::string_view digits = field;
  if (digits.starts_with('+') && char_at(digits, 1) != '-') digits.remove_prefix(1);
  std::optional<Bits> element = parse_directly(digits, type);
  if (element) return *element;

  double value = 0;
  std::errc error = parse(digits, value);
  std::string respelt;
  if (error == std::errc::invalid_argument) {
    respelt = digits;
    std::ranges::replace_if(respelt, [](char c) { return c == 'D' || c == 'd'; }, 'e');  // Fortran's exponent
    digits = respelt;
    element = parse_directly(digits, type);
    error = parse(digits, value);
  }
  if (error == std::errc::invalid_argument) throw not_a_number(line, field);
  if (!element && error == std::errc{}) {
    element = !is_real(type) && std::fabs(value) >= 0x1p52 ? parse_large_integer(digits, type)
                                                           : encode(type, value);
  }
  if (element) return *element;
  throw error_at(line, field, text("{} does not fit in {}", field, name_of(type)),
                 "change the value or the buffer's type");
}

}  // namespace runner

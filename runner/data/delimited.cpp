// Numbers between blanks, commas or semicolons. The hard part is the comma: "1,5" and "1,234" may each be one
// number or two, and a wrong guess would give a kernel plausible but wrong data.
#include <optional>
#include <ostream>

#include "base/ascii.h"
#include "base/text.h"
#include "data/lines.h"
#include "data/text_formats.h"

namespace runner {
namespace {

bool is_separator(char c) { return c == ' ' || c == '\t' || c == ',' || c == ';'; }

std::string_view unsigned_part(std::string_view field) {
  return field.substr(field.starts_with('-') || field.starts_with('+') ? 1 : 0);
}

// Could the two be neighbouring groups of 1,234,567.5?
bool may_be_groups(std::string_view left, std::string_view right) {
  left = unsigned_part(left);
  return left.size() <= 3 && leading_digits(left) == left.size() && leading_digits(right) == 3;
}

// Could they be the two sides of 1,5 or 1.234,5e3?
bool may_be_decimal(std::string_view left, std::string_view right) {
  left = unsigned_part(left);
  const size_t digits = leading_digits(left);
  const bool grouped = digits > 0 && char_at(left, 0) != '0' && char_at(left, digits) == '.' &&
                       may_be_groups(left.substr(0, digits), left.substr(digits + 1)) &&
                       left.size() == digits + 4;
  return (digits == left.size() || grouped) && is_digit(char_at(right, 0)) && !right.contains(".");
}

InputError unclear_number(const Line& line, std::string_view place) {
  return error_at(line, place,
                  "this could be part of the number before it (a decimal comma or a thousands separator) or "
                  "a number of its own",
                  "write one number as 1234.5; between numbers put semicolons, or a space after each comma");
}

std::string_view unquoted(std::string_view field) {
  return field.size() > 2 && field.front() == '"' && field.back() == '"' ? field.substr(1, field.size() - 2)
                                                                         : field;
}

// A spreadsheet's #N/A, #DIV/0! or #NAME? stands for a value. Taken for a comment, it would drop its row.
bool is_comment(std::string_view rest) {
  const char after_code = char_at(rest, rest.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1));
  const bool has_code = is_letter(char_at(rest, 1)) && (after_code == '!' || after_code == '?');
  return rest[0] == '#' && !has_code && !rest.starts_with("#N/A");
}

class TextReader {
 public:
  TextReader(Type type, Pieces& pieces, bool one_per_line)
      : type_(type), pieces_(pieces), one_per_line_(one_per_line) {}

  long long read(const std::string& path) {
    read_lines(path, [this](const Line& line) { read_part(line); });
    if (doubt_ && !commas_separate_) throw InputError(*doubt_);
    return last_line_;
  }

 private:
  // What stands between two fields.
  struct Gap {
    size_t size = 0;
    size_t delimiters = 0;
    size_t tabs = 0;
    char last = '\0';
  };

  struct Row {
    size_t fields = 0;
    Gap gap;
    bool in_comment = false;
    bool bare_comma = false;      // with no blank beside it
    bool joinable_comma = false;  // a bare one that could be inside a number
    bool other_gap = false;
    bool one_number = true;  // the whole row could be
    bool all_groups = true;
  };

  void read_part(const Line& line) {
    const std::string_view content = line.content;
    for (size_t i = 0; i < content.size() && !row_.in_comment;) {
      const char c = content[i];
      if (c == '#' && is_comment(content.substr(i))) {
        row_.in_comment = true;
      } else if (is_separator(c)) {
        row_.gap = {row_.gap.size + 1, row_.gap.delimiters + (is_blank(c) ? 0 : 1),
                    row_.gap.tabs + (c == '\t' ? 1 : 0), c};
        if (row_.fields > 0 && row_.gap.delimiters > 1) throw missing_value(line, content.substr(i));
        ++i;
      } else {
        const size_t start = i;
        while (i < content.size() && !is_separator(content[i])) ++i;
        read_field(line, content.substr(start, i - start));
      }
    }
    if (!line.ends) return;
    if (row_.fields > 0) check_last_cell(line);
    commas_separate_ |= row_.bare_comma && !row_.one_number;
    row_ = {};
  }

  static InputError missing_value(const Line& line, std::string_view place) {
    return error_at(line, place, "a value is missing before this",
                    "fill the empty field, or remove its separator");
  }

  // A row may end with a comma, unless another row has a value in the cell after it.
  void check_last_cell(const Line& line) {
    const auto missing = [&] { return missing_value(line, line.content.substr(line.content.size())); };
    if (row_.gap.delimiters == 0) {
      full_width_ = row_.fields;
      if (open_width_ == full_width_) throw InputError(*open_row_);
    } else if (row_.fields + 1 == full_width_) {
      throw missing();
    } else if (!open_row_) {
      open_width_ = row_.fields + 1;
      open_row_ = missing();
    }
  }

  void read_field(const Line& line, std::string_view field) {
    const bool empty_cell =
        row_.fields == 0 ? row_.gap.delimiters > 0 : row_.gap.size > 1 && row_.gap.tabs == row_.gap.size;
    if (empty_cell) throw missing_value(line, field);
    pieces_.push(parse_element(line, unquoted(field), type_));
    if (row_.fields > 0) check_gap(line, field);
    previous_ = field;
    last_line_ = line.number;
    row_.gap = {};
    ++row_.fields;
  }

  void check_gap(const Line& line, std::string_view field) {
    if (one_per_line_) {
      throw error_at(line, field, "a rodinia file has one number on each line",
                     "write numbers as 1234.5, with no commas or indices");
    }
    const char single = row_.gap.size == 1 ? row_.gap.last : '\0';
    const bool groups = (single == ',' || single == ' ') && may_be_groups(previous_, field);
    // Nobody writes 000 or 048 for a number, except in columns that are all padded.
    if (groups && field[0] == '0' && (single == ',' || previous_[0] != '0'))
      throw unclear_number(line, field);
    if (single == ',') {
      const bool decimal = may_be_decimal(previous_, field);
      row_.bare_comma = true;
      row_.joinable_comma |= groups || decimal;
      row_.all_groups &= groups;
      row_.one_number =
          !row_.other_gap && (row_.all_groups || (row_.fields == 1 && decimal && is_real(type_)));
      if (row_.one_number && !doubt_) doubt_ = unclear_number(line, field);
    } else {
      row_.other_gap = true;
      row_.one_number = false;
    }
    if (row_.joinable_comma && row_.other_gap) {
      throw error_at(
          line, field,
          "this line mixes separators, so its commas could be decimal commas or thousands separators",
          "write one number as 1234.5, and separate all numbers in the same way");
    }
  }

  Type type_;
  Pieces& pieces_;
  bool one_per_line_;
  Row row_;
  std::string previous_;
  long long last_line_ = 0;
  // A row that could be one number stands only if another row shows that this file's commas separate.
  std::optional<InputError> doubt_;
  bool commas_separate_ = false;
  // The cells in the latest row that ends with a value, and in the first that ends with a comma.
  size_t full_width_ = 0, open_width_ = 0;
  std::optional<InputError> open_row_;
};

}  // namespace

long long read_text(const std::string& path, Type type, Pieces& pieces) {
  return TextReader(type, pieces, false).read(path);
}
long long read_rodinia(const std::string& path, Type type, Pieces& pieces) {
  return TextReader(type, pieces, true).read(path);
}

void write_text(std::ostream& out, int64_t first, const View& piece, int64_t per_line,
                std::string_view separator) {
  std::string written;
  for (int64_t i = 0; i < piece.count; ++i) {
    written += element_text(piece.type, load(piece, i));
    written += (first + i + 1) % per_line == 0 ? "\n" : separator;
  }
  out << written;
}

}  // namespace runner

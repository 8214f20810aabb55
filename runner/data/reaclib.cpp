// A set is a line of nuclei and two lines of coefficients in fixed columns, which often touch. Version 1 puts
// a chapter's number and two empty lines before each chapter, version 2 the number alone before each set.
#include "base/ascii.h"
#include "base/text.h"
#include "data/lines.h"
#include "data/text_formats.h"

namespace runner {
namespace {

constexpr size_t kColumnWidth = 13;
constexpr const char* kLayout =
    "a set is a line of nuclei, a line of four coefficients and a line of three, each 13 columns wide";

bool is_chapter(std::string_view content) {
  return content.size() <= 2 && leading_digits(content) == content.size();
}

// Some version 1 files fill a header's two lines with zeros.
bool is_filler(std::string_view content) {
  return content.find_first_not_of("0.eEdD+- ") == std::string_view::npos;
}

class ReaclibReader {
 public:
  ReaclibReader(Type type, Pieces& pieces) : type_(type), pieces_(pieces) {}

  long long read(const std::string& path) {
    read_lines(path, [this](const Line& line) {
      read_line(line);
      if (!line.ends) throw error_at(line, line.content, "this line is far too long for REACLIB", kLayout);
      last_number_ = line.number;
      last_content_ = line.content;
    });
    if (coefficient_lines_ > 0 || header_lines_ > 0) {
      const Line last{path, last_number_, last_content_};
      throw error_at(last, last.content, "the file is cut short after this line", kLayout);
    }
    return last_set_line_;
  }

 private:
  void read_line(const Line& line) {
    const std::string_view content = trim(line.content);
    if (coefficient_lines_ > 0) {
      if (!content.empty()) read_coefficients(line, content);
    } else if (header_lines_ > 0 && is_filler(content)) {
      --header_lines_;
    } else if (content.empty() || content[0] == '#') {
      return;
    } else if (is_chapter(content)) {
      header_lines_ = 2;
    } else if (is_letter(content[0])) {
      header_lines_ = 0;
      coefficient_lines_ = 2;
    } else {
      throw error_at(line, content, "expected a chapter's number or a line of nuclei", kLayout);
    }
  }

  // Numbers are set flush right, so one that has lost its last digits shows in the length of the line.
  void read_coefficients(const Line& line, std::string_view content) {
    const size_t count = --coefficient_lines_ == 1 ? 4 : 3;
    const auto end = static_cast<size_t>(content.end() - line.content.begin());
    if (end != count * kColumnWidth) {
      throw error_at(line, line.content.substr(std::min(end, count * kColumnWidth)),
                     text("expected {} coefficients that end in column {}, and this line {}", count,
                          count * kColumnWidth, end < count * kColumnWidth ? "is cut short" : "goes on"),
                     kLayout);
    }
    for (size_t i = 0; i < count; ++i) {
      const std::string_view column = line.content.substr(i * kColumnWidth, kColumnWidth);
      if (trim(column).empty()) throw error_at(line, column, "a coefficient is missing here", kLayout);
      pieces_.push(parse_element(line, trim(column), type_));
    }
    if (coefficient_lines_ == 0) pieces_.push(0);
    last_set_line_ = line.number;
  }

  Type type_;
  Pieces& pieces_;
  int header_lines_ = 0, coefficient_lines_ = 0;  // still to come
  long long last_number_ = 0, last_set_line_ = 0;
  std::string last_content_;
};

}  // namespace

long long read_reaclib(const std::string& path, Type type, Pieces& pieces) {
  return ReaclibReader(type, pieces).read(path);
}

}  // namespace runner

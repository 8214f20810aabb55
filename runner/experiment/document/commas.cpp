#include "experiment/document/commas.h"

#include <algorithm>
#include <vector>

#include "base/ascii.h"
#include "base/text.h"

namespace runner::document {
namespace {

constexpr char kHidden = '\xF8';

// The brackets that are open within one value, and the commas that would be inside them if they closed.
class Brackets {
 public:
  explicit Brackets(std::string& content) : content_(content) {}

  void comma(size_t offset) { commas_.push_back(offset); }
  void open_round() { round_.push_back({commas_.size(), angles_.size()}); }
  void open_angle() { angles_.push_back(commas_.size()); }

  void close_round() {
    if (round_.empty()) return;
    hide_from(round_.back().commas);
    angles_.resize(round_.back().angles);
    round_.pop_back();
  }

  void close_angle(bool ends_name) {
    if (angles_.size() == (round_.empty() ? 0 : round_.back().angles)) return;
    if (ends_name) hide_from(angles_.back());
    angles_.pop_back();
  }

  void forget() {
    commas_.clear();
    angles_.clear();
    round_.clear();
  }

 private:
  struct Round {
    size_t commas, angles;  // how many came before it
  };

  void hide_from(size_t first) {
    for (; commas_.size() > first; commas_.pop_back()) content_[commas_.back()] = kHidden;
  }

  std::string& content_;
  std::vector<size_t> commas_, angles_;
  std::vector<Round> round_;
};

// A comparison has an operand after its >, and a template name has none. That tells [k<a, b>] from [k<a,
// b>c].
bool ends_name(std::string_view after) {
  after.remove_prefix(std::min(after.find_first_not_of(" \t"), after.size()));
  return after.empty() || after.starts_with("::") || std::string_view(",]}#").contains(after.front());
}

void scan_line(std::string_view line, size_t start, Brackets& brackets) {
  bool value_may_start = true;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const bool before_blank = i + 1 == line.size() || is_blank(line[i + 1]);
    if (is_blank(c)) continue;
    if (c == '#' && (i == 0 || is_blank(line[i - 1]))) return;
    if (value_may_start && c == '&' && is_name_part(char_at(line, i + 1))) {
      i = std::min(line.find(' ', i), line.size());
    } else if (value_may_start && (c == '\'' || c == '"')) {
      const size_t close = closing_quote(line.substr(i));
      if (close == std::string_view::npos) return;
      i += close;
    } else if (c == '[' || c == ']' || c == '{' || c == '}' ||
               (c == ':' && (before_blank || value_may_start))) {
      brackets.forget();
      value_may_start = true;
    } else {
      if (c == ',') brackets.comma(start + i);
      if (c == '(') brackets.open_round();
      if (c == ')') brackets.close_round();
      if (c == '<' && char_at(line, i + 1) != '<' && char_at(line, i - 1) != '<') brackets.open_angle();
      if (c == '>') brackets.close_angle(ends_name(line.substr(i + 1)));
      value_may_start = c == ',' || (value_may_start && c == '-' && before_blank);
    }
  }
}

}  // namespace

std::string hide_inner_commas(std::string_view content) {
  std::string hidden(content);
  Brackets brackets(hidden);
  for (size_t start = 0; start < content.size();) {
    const size_t end = std::min(content.find('\n', start), content.size());
    scan_line(content.substr(start, end - start), start, brackets);
    start = end + 1;
  }
  return hidden;
}

std::string restore_commas(std::string scalar) {
  std::ranges::replace(scalar, kHidden, ',');
  return scalar;
}

size_t closing_quote(std::string_view rest) {
  const char quote = rest[0];
  for (size_t i = 1; i < rest.size(); ++i) {
    const bool escape = quote == '"' ? rest[i] == '\\' : rest.substr(i).starts_with("''");
    if (escape) {
      ++i;
    } else if (rest[i] == quote) {
      return i;
    }
  }
  return std::string_view::npos;
}

}  // namespace runner::document

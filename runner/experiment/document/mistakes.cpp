#include "experiment/document/mistakes.h"

#include <yaml-cpp/exceptions.h>

#include <optional>

#include "base/ascii.h"
#include "base/lookalike.h"
#include "base/text.h"
#include "experiment/document/commas.h"

namespace runner::document {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr const char* kCommaMend =
    "write one number as 1_000_000 or 1.5; put a space after each comma between values";

InputError unclosed_quote(const Source& source, size_t offset) {
  return {source.at(offset), "this quote is not closed",
          text("end the value with {}, and indent any further lines of it", source.content()[offset])};
}

// The first value in the line that starts with ! or with a quote that it leaves open.
size_t bad_start_in(std::string_view line) {
  constexpr std::string_view kSought = "'\"!#";
  for (size_t i = line.find_first_of(kSought); i != kNone && line[i] != '#';
       i = line.find_first_of(kSought, i + 1)) {
    const std::string_view before = line.substr(0, line.substr(0, i).find_last_not_of(" \t") + 1);
    if (!before.empty() && !std::string_view(":-,[{").contains(before.back())) continue;
    const size_t close = line[i] == '!' ? kNone : closing_quote(line.substr(i));
    if (close == kNone) return i;
    i += close;
  }
  return kNone;
}

std::optional<InputError> bad_indent(const Source& source, size_t line_start) {
  const std::string_view line = source.rest_of_line(line_start);
  const size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
  if (indent == line.size() || line[indent] == '#') return std::nullopt;
  if (const size_t tab = line.find('\t'); tab < indent) {
    return InputError(source.at(line_start + tab), "this line is indented with a tab", "indent with spaces");
  }
  const std::optional<Lookalike> found = find_lookalike(line.substr(indent));
  if (!found || found->offset > 0) return std::nullopt;
  return InputError(source.at(line_start + indent), found->problem, found->mend);
}

// The parser often stumbles some lines after the cause, so this looks back from where it did.
std::optional<InputError> cause_near(const Source& source, size_t offset) {
  constexpr int kLinesBack = 50;
  size_t start = source.line_start(offset);
  for (int back = 0; back < kLinesBack; ++back) {
    if (std::optional<InputError> cause = bad_indent(source, start)) return cause;
    const std::string_view line = source.rest_of_line(start);
    const std::optional<Lookalike> found = find_lookalike(line.substr(0, line.find('#')));
    if (found && (back == 0 || found->blank)) {
      return InputError(source.at(start + found->offset), found->problem, found->mend);
    }
    if (const size_t bad = bad_start_in(line); bad != kNone) {
      return line[bad] == '!' ? leading_tag(source, start + bad) : unclosed_quote(source, start + bad);
    }
    if (start == 0) break;
    start = source.line_start(start - 1);
  }
  return std::nullopt;
}

bool is_digits(const Node& node) {
  return !node.quoted && !node.scalar.empty() && leading_digits(node.scalar) == node.scalar.size();
}

}  // namespace

void check_quoted(const Source& source, size_t offset, long long block_column) {
  const std::string_view rest = source.content().substr(offset);
  const size_t close = closing_quote(rest);
  if (close == kNone) throw unclosed_quote(source, offset);
  // A quote that runs on into lines that are not indented has swallowed other keys.
  const std::string_view inside = rest.substr(0, close + 1);
  for (size_t end = inside.find('\n'); end != kNone; end = inside.find('\n', end + 1)) {
    const size_t first = inside.find_first_not_of(" \t", end + 1);
    if (inside[first] != '\n' && static_cast<long long>(first - end) <= block_column) {
      throw unclosed_quote(source, offset);
    }
  }
}

void check_plain(const Source& source, size_t offset, const std::string& scalar, bool in_block_list) {
  // Prose may hold curly quotes and dashes, though not at its start, where they stand for YAML's own.
  for (size_t from = 0;
       const std::optional<Lookalike> found = find_lookalike(std::string_view(scalar).substr(from));) {
    from += found->offset;
    if (found->blank || from == 0) {
      const size_t place = source.content().find(scalar.substr(from, 2), offset + from);
      throw InputError(source.at(place == kNone ? offset : place), found->problem,
                       found->mend + ", or put the whole value in plain quotes");
    }
    ++from;
  }
  // YAML would join "- 1024" and a "- 512" that is indented further into "1024 - 512".
  const std::string_view line = trim(source.rest_of_line(offset));
  if (in_block_list && scalar.starts_with(line) && scalar.compare(line.size(), 3, " - ") == 0) {
    throw InputError(source.at(source.next_token(offset + line.size())),
                     "this item is indented further than the one before it", "line the dashes up");
  }
}

// [64,128,256] is a list. [1,000,000] is not, by its zeros, nor is [16,384, 32,768], by its spacing.
void check_number_commas(const Node& flow_list) {
  const Node* grouped = nullptr;
  bool spaced = false;
  bool only_groups = true;
  for (size_t i = 1; i < flow_list.items.size(); ++i) {
    const Node& left = flow_list.items[i - 1];
    const Node& right = flow_list.items[i];
    const bool numbers = is_digits(left) && is_digits(right);
    if (numbers && right.at.line != left.at.line) continue;
    if (numbers && right.at.column != left.at.column + std::ssize(left.scalar) + 1) {
      spaced = true;
    } else if (!numbers || left.scalar.size() > 3 || right.scalar.size() != 3) {
      only_groups = false;
    } else if (right.scalar[0] == '0') {
      throw InputError(left.at, "YAML splits this number at its commas", kCommaMend);
    } else if (grouped == nullptr) {
      grouped = &left;
    }
  }
  if (grouped != nullptr && spaced && only_groups) {
    throw InputError(grouped->at, "this could be one number or several", kCommaMend);
  }
}

InputError leading_tag(const Source& source, size_t offset) {
  return {source.at(offset), "YAML reads a leading ! as a tag", "write 'not', or put the value in quotes"};
}

InputError empty_value(const Source& source, size_t next_offset, const Node& key, bool in_flow) {
  if (std::optional<InputError> cause = bad_indent(source, source.line_start(next_offset))) return *cause;
  if (in_flow && is_digits(key))
    return {key.at, "YAML ends a value at a comma, which leaves this over", kCommaMend};
  const bool tight = key.scalar.contains(":") || key.scalar.contains("=");
  return {key.at, text("'{}' has an empty value", key.scalar),
          tight ? "write 'key: value', with a space after the colon"
                : "give it a value (indented, if on the next line), or remove the key"};
}

InputError stray_document(const Source& source, size_t first_offset, size_t offset) {
  if (std::optional<InputError> cause = cause_near(source, offset)) return *cause;
  const Location at = source.at(offset);
  const std::string_view rest = source.rest_of_line(offset);
  if (rest.starts_with(',')) return {at, "a comma cannot stand here", "remove it"};
  if (!rest.starts_with("---") && at.column < source.at(first_offset).column) {
    return {source.at(first_offset), text("the first line is indented further than line {}", at.line),
            "start all top-level keys in the same column"};
  }
  if (offset != source.next_token(source.line_start(offset))) {
    return {at, "there is more here after the value has ended", "put the whole value in quotes"};
  }
  return {at, "a second document starts here",
          "a file holds one document: remove any ---, or make two files"};
}

InputError syntax_error(const Source& source, size_t offset, const std::string& message) {
  namespace yaml = YAML::ErrorMsg;
  const Location at = source.at(offset);
  if (message.starts_with(yaml::UNKNOWN_ANCHOR) || message == yaml::ALIAS_NOT_FOUND ||
      message == yaml::CHAR_IN_ALIAS) {
    return {at, "a value that starts with * is an alias, and no anchor above has this name",
            "define it first with &name, or put the value in quotes"};
  }
  if (std::optional<InputError> cause = cause_near(source, offset)) return *cause;
  if (message == yaml::END_OF_SEQ_FLOW || message == yaml::END_OF_MAP_FLOW || message == yaml::FLOW_END) {
    return {at, "a [ or { is not closed, or a comma is missing, here or above",
            "match the brackets, and quote any value inside them that holds brackets, ? or quotes"};
  }
  return {at, "this is not valid YAML: " + message,
          "check the indentation and the space after each colon; put a value in quotes if it holds ': ' or "
          "starts with a quote or a symbol"};
}

}  // namespace runner::document

#include "base/error.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/text.h"

namespace runner {
namespace {

std::string_view line_at(const Location& at) {
  std::string_view rest = at.source->text;
  for (long long line = at.source->first_line; line < at.line; ++line) {
    const size_t end = rest.find('\n');
    if (end == std::string_view::npos) return {};
    rest.remove_prefix(end + 1);
  }
  return rest.substr(0, rest.find_first_of("\r\n"));
}

// The line, cut to a window around the column, with a caret below.
std::string excerpt(const Location& at) {
  constexpr size_t kReach = 100;
  const std::string_view line = line_at(at);
  const size_t column = std::min(static_cast<size_t>(std::max(at.column, 1LL) - 1), line.size());
  const size_t start = column > kReach ? column - kReach : 0;
  std::string shown(line.substr(start, 2 * kReach));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, ' ');
  const auto width = std::ranges::count_if(line.substr(start, column - start),
                                           [](unsigned char c) { return (c & 0xC0) != 0x80; });
  return text("\n  {}\n  {}^", shown, std::string(width, ' '));
}

std::string report(const Location& at, const std::string& problem, const std::string& mend) {
  std::string place;
  if (at.source) {
    place = at.source->name;
    if (at.line > 0) place += text(":{}:{}", at.line, std::max(at.column, 1LL));
    place += ": ";
  }
  return text("{}error: {}{}{}", place, problem, at.source && at.line > 0 ? excerpt(at) : "",
              mend.empty() ? "" : "\n" + mend);
}

}  // namespace

InputError::InputError(const std::string& problem, const std::string& mend) : InputError({}, problem, mend) {}

InputError::InputError(const Location& at, const std::string& problem, const std::string& mend)
    : std::runtime_error(report(at, problem, mend)) {}

MachineError system_failure(const std::string& what) {
  return MachineError{what + ": " + std::generic_category().message(errno)};
}

}  // namespace runner

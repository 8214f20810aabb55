// What the formats that are text have in common: lines, and the numbers on them.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "data/types.h"

namespace runner {

// A very long line comes in several parts, each cut after a blank, a comma or a semicolon.
struct Line {
  const std::string& file;
  long long number = 1;
  std::string_view content;  // without its line end
  size_t skipped = 0;        // the bytes in earlier parts
  bool ends = true;
};

// Lines end with LF, CRLF or CR, or with the file. A byte order mark is dropped.
void read_lines(const std::string& path, const std::function<void(const Line&)>& take);

// `place` is a part of the line's content.
InputError error_at(const Line& line, std::string_view place, const std::string& problem,
                    const std::string& mend = "");
InputError file_error(const std::string& path, const std::string& problem, const std::string& mend = "");

// `field` is a part of the line's content. Throws InputError unless it is a number that `type` can hold.
Bits parse_element(const Line& line, std::string_view field, Type type);

}  // namespace runner

// Web pages and word processors swap plain characters for ones that look the same on screen. A message that
// only quoted such a character would leave the user staring at a line that seems right.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace runner {

struct Lookalike {
  size_t offset = 0;  // in bytes
  bool blank = false;
  std::string problem, mend;
};

// The first one in UTF-8 text.
std::optional<Lookalike> find_lookalike(std::string_view content);

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace runner

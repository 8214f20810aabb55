#include "base/text.h"

#include <algorithm>
#include <cctype>

namespace runner {
namespace {

// Edit distance that ignores case and counts two swapped neighbours as one edit.
size_t distance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i])) == std::tolower(static_cast<unsigned char>(b[j]));
  };
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min(
          {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (same(i - 1, j - 1) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i - 1, j - 2) && same(i - 2, j - 1)) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string format_packed(fmt::string_view pattern, fmt::format_args args) {
  return fmt::vformat(pattern, args);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::vector<std::string> split(std::string_view whole, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0; start <= whole.size();) {
    const size_t end = std::min(whole.find(separator, start), whole.size());
    parts.emplace_back(whole.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string_view trim(std::string_view padded) {
  constexpr std::string_view kBlank = " \t\r\n";
  const size_t first = padded.find_first_not_of(kBlank);
  if (first == std::string_view::npos) return {};
  return padded.substr(first, padded.find_last_not_of(kBlank) - first + 1);
}

std::string lowered(std::string_view mixed) {
  std::string lower(mixed);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

std::string suggest(std::string_view name, const std::vector<std::string>& known) {
  constexpr size_t kLongestCompared = 64;
  constexpr size_t kMostListed = 24;
  if (known.empty()) return "there is none to choose from";
  const std::string* nearest = nullptr;
  size_t least = name.size() / 3 + 2;
  for (const std::string& candidate : known) {
    const size_t edits =
        distance(name.substr(0, kLongestCompared), std::string_view(candidate).substr(0, kLongestCompared));
    if (edits < least) {
      least = edits;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return text("did you mean '{}'?", *nearest);
  std::vector<std::string> listed = known;
  if (listed.size() > kMostListed) {
    listed.resize(kMostListed);
    listed.emplace_back("...");
  }
  return "choose from: " + join(listed, ", ");
}

std::string plural(long long count, std::string_view noun) {
  return text("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace runner

// The job as a list of copies. Variants see only that list, so none gains from where the pieces lie.
#pragma once

#include <algorithm>
#include <array>

#include "../common/arguments.h"

enum class Direction { up, down, both, device };

// DIRECTION is the size `direction`, so any other word fails to compile rather than time the wrong job.
constexpr Direction kDirection = Direction::DIRECTION;

// Route 0 leads from `source` to `target`, and route 1 from `return_source` to `return_target`.
constexpr int kRoutes = kDirection == Direction::both ? 2 : 1;

constexpr bool leads_up(int route) { return route == 0 && kDirection != Direction::down; }

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

struct Copy {
  std::uint8_t* to;
  const std::uint8_t* from;
  std::int64_t bytes;
};

// The copies of one call, each cut into segments of at most `longest` bytes.
class Segments {
 public:
  Segments(void* const* args, std::int64_t longest)
      : bytes_(integer_argument(args, 0)),
        copies_(integer_argument(args, 1)),
        longest_(std::min(longest, bytes_)),
        per_copy_(ceil_div(bytes_, longest_)),
        sources_{buffer_argument<std::uint8_t>(args, 2), buffer_argument<std::uint8_t>(args, 4)},
        targets_{buffer_argument<std::uint8_t>(args, 3), buffer_argument<std::uint8_t>(args, 5)} {}

  std::int64_t per_route() const { return copies_ * per_copy_; }
  std::int64_t longest() const { return longest_; }

  Copy at(int route, std::int64_t segment) const {
    const std::int64_t copy = segment / per_copy_;
    const std::int64_t offset = segment % per_copy_ * longest_;
    return {targets_[route] + (copies_ - 1 - copy) * bytes_ + offset,
            sources_[route] + copy * bytes_ + offset, std::min(longest_, bytes_ - offset)};
  }

 private:
  std::int64_t bytes_;
  std::int64_t copies_;
  std::int64_t longest_;
  std::int64_t per_copy_;
  std::array<const std::uint8_t*, 2> sources_;
  std::array<std::uint8_t*, 2> targets_;
};

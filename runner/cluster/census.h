// How far a sharded run has come, from its files alone.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "cluster/allotment.h"
#include "report/terminal.h"

namespace runner {

struct Census {
  int shards = 0;
  std::vector<int> unfinished;
  std::vector<int> running;
  std::optional<int64_t> cases;  // unknown until a shard has started
  std::vector<AllottedCase> missing;
};

// Counts what is gathered and what the shards' own files hold.
Census take_census(const ShardFolder& folder);

void print_census(std::ostream& out, const Census& census);
void print_missing(std::ostream& out, const Census& census, Detail detail);

// "0-3,7", as people and sbatch read it. `numbers` are sorted.
std::string ranges_text(const std::vector<int>& numbers);

}  // namespace runner

// Which shard owns which case. The cases depend on the device, which the submitting machine may not have. So
// every shard works the allotment out for itself; the first one writes it down, and the others must agree.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cluster/folder.h"

namespace runner {

struct Group;

using CaseKey = std::pair<int64_t, int64_t>;  // size_index and ordinal

struct AllottedCase {
  CaseKey key;
  int shard = 0;
  std::string name;  // for people

  bool operator==(const AllottedCase&) const = default;
};

struct Allotment {
  std::vector<std::string> models;  // sorted
  bool splits_sizes = false;
  std::vector<AllottedCase> cases;
};

// The shards of each size, given how many cases each has. With sizes enough, each stays whole, so that its
// cases are sampled side by side. Otherwise each has shards of its own, and the largest have most.
std::vector<std::vector<int>> deal_sizes(const std::vector<int64_t>& cases, int shards);

// The run's allotment. Throws MachineError where this machine's devices or cases are not the first shard's.
Allotment agree_on_allotment(const ShardFolder& folder, const std::vector<Group>& groups, int shards);

// None until a shard has started.
std::optional<Allotment> read_allotment(const ShardFolder& folder);

}  // namespace runner

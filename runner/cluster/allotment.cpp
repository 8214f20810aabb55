#include "cluster/allotment.h"

#include <numeric>
#include <set>

#include "cluster/json_file.h"
#include "report/words.h"
#include "run/agenda.h"
#include "run/records.h"

namespace runner {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AllottedCase, key, shard, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Allotment, models, splits_sizes, cases)

namespace {

// The largest first, each to the shard that has least so far.
std::vector<std::vector<int>> deal_whole(const std::vector<int64_t>& cases, int shards) {
  std::vector<size_t> order(cases.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t size) { return cases[size]; });
  std::set<std::pair<int64_t, int>> loads;
  for (int shard = 0; shard < shards; ++shard) loads.emplace(0, shard);
  std::vector<std::vector<int>> owners(cases.size());
  for (const size_t size : order) {
    const auto [load, shard] = loads.extract(loads.begin()).value();
    owners[size] = {shard};
    loads.emplace(load + cases[size], shard);
  }
  return owners;
}

// Each shard to the size whose shards have most to do. None gets more shards than it has cases.
std::vector<std::vector<int>> deal_split(const std::vector<int64_t>& cases, int shards) {
  std::vector<std::vector<int>> owners(cases.size());
  std::set<std::pair<double, size_t>> needs;  // negative, so that the greatest comes first
  for (size_t size = 0; size < cases.size(); ++size) needs.emplace(-INFINITY, size);
  for (int shard = 0; shard < shards && !needs.empty(); ++shard) {
    const size_t size = needs.extract(needs.begin()).value().second;
    owners[size].push_back(shard);
    if (std::ssize(owners[size]) < cases[size])
      needs.emplace(-static_cast<double>(cases[size]) / static_cast<double>(owners[size].size()), size);
  }
  return owners;
}

// Measured or not, by ordinal, so that a shard which starts again comes to the same list.
std::vector<AllottedCase> all_cases_of(const Kernel& kernel, const SizeAgenda& size) {
  const std::string sizes = settings_text(settings_of(json_of(size.sizes, kernel.sizes)));
  std::vector<AllottedCase> cases;
  const auto add = [&](const CaseRecord& record) {
    cases.push_back({{size.index, record.ordinal}, 0, std::string(trim(sizes + " " + case_text(record)))});
  };
  std::ranges::for_each(size.records, add);
  for (const Case& chosen : size.source.waiting()) {
    add({.ordinal = chosen.ordinal,
         .variant = chosen.variant,
         .declared = declared_json(chosen, *named(kernel.variants, chosen.variant))});
  }
  std::ranges::sort(cases, {}, &AllottedCase::key);
  return cases;
}

Allotment allot(const std::vector<Group>& groups, int shards) {
  Allotment allotment{models_of(groups)};
  std::vector<std::vector<AllottedCase>> sizes;
  std::vector<int64_t> counts;
  for (const Group& group : groups) {
    for (const SizeAgenda& size : group.sizes)
      counts.push_back(std::ssize(sizes.emplace_back(all_cases_of(group.setting.experiment.kernel, size))));
  }
  const std::vector<std::vector<int>> owners = deal_sizes(counts, shards);
  for (size_t size = 0; size < sizes.size(); ++size) {
    allotment.splits_sizes |= owners[size].size() > 1;
    // In turn, so that each shard gets its share of every variant, slow or fast.
    for (size_t i = 0; i < sizes[size].size(); ++i)
      allotment.cases.emplace_back(std::move(sizes[size][i])).shard = owners[size][i % owners[size].size()];
  }
  return allotment;
}

}  // namespace

std::vector<std::vector<int>> deal_sizes(const std::vector<int64_t>& cases, int shards) {
  return std::ssize(cases) >= shards ? deal_whole(cases, shards) : deal_split(cases, shards);
}

Allotment agree_on_allotment(const ShardFolder& folder, const std::vector<Group>& groups, int shards) {
  Allotment here = allot(groups, shards);
  make_once(folder.allotment(),
            [&](const fs::path& draft) { replace_file(draft, nlohmann::json(here).dump()); });
  const auto first = read_json_file<Allotment>(folder.allotment());
  if (first.models != here.models) {
    throw MachineError(
        text("the run's first shard had {}, and this machine has {}; all of a run's jobs need "
             "one kind of node",
             join(first.models, " and "), join(here.models, " and ")));
  }
  if (first.cases != here.cases) {
    throw MachineError(
        "the cases depend on the machine, and here they are not those of the run's first shard; "
        "all of a run's jobs need the same resources");
  }
  return here;
}

std::optional<Allotment> read_allotment(const ShardFolder& folder) {
  if (!fs::exists(folder.allotment())) return std::nullopt;
  return read_json_file<Allotment>(folder.allotment());
}

}  // namespace runner

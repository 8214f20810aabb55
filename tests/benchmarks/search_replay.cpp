// Judges the searches on sweeps that were measured in full: search_replay [--seeds N] SWEEP.csv...
// docs/search.md explains the input and the columns.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <limits>

#include "base/clock.h"
#include "base/files.h"
#include "search/measured_space.h"

namespace runner::test {
namespace {

constexpr double kNear = 1.02;
constexpr size_t kPointsPerTrial = 20;  // the budget is 5% of the space
constexpr double kNoTime = std::numeric_limits<double>::infinity();

struct Replays {
  std::vector<double> trials;  // until a point near the optimum
  std::vector<double> gaps;    // of the best point within the budget, where that is not near
};

// Each seed goes on past the budget until it comes near, which it must at the latest with the last point.
Replays replay(const MeasuredSpace& space, double optimum, decltype(&random_search) start, int seeds) {
  const size_t budget = std::max<size_t>(1, space.times.size() / kPointsPerTrial);
  Replays replays;
  for (int seed = 0; seed < seeds; ++seed) {
    const auto search = start(space.searchable(), seed);
    size_t trials = 0;
    double best = kNoTime;
    double best_in_budget = kNoTime;
    while (best > optimum * kNear) {
      const std::vector<int64_t> batch = search->next(kGuidedBatch);
      if (batch.empty()) throw InputError("the rows fill too little of their grid to be found");
      for (size_t i = 0; i < batch.size() && best > optimum * kNear; ++i) {
        const std::optional<double> time = space.times.at(batch[i]);
        search->tell(batch[i], time);
        best = std::min(best, time.value_or(kNoTime));
        if (++trials <= budget) best_in_budget = best;
      }
    }
    replays.trials.push_back(static_cast<double>(trials));
    if (trials > budget) replays.gaps.push_back(best_in_budget / optimum - 1);
  }
  return replays;
}

double percentile(std::vector<double> values, size_t percent) {
  std::ranges::sort(values);
  return values[(values.size() * percent + 99) / 100 - 1];
}

// The median cost of choosing a batch once half of the space is known.
double late_batch_seconds(const MeasuredSpace& space) {
  const auto search = guided_search(space.searchable(), 0);
  for (const int64_t index : random_search(space.searchable(), 0)->next(space.times.size() / 2))
    search->tell(index, space.times.at(index));
  std::vector<double> seconds;
  for (int batch = 0; batch < 15; ++batch) {
    const Stopwatch watch;
    const std::vector<int64_t> points = search->next(kGuidedBatch);
    seconds.push_back(watch.seconds());
    for (const int64_t index : points) search->tell(index, space.times.at(index));
  }
  return percentile(seconds, 50);
}

void report(const fs::path& file, int seeds) {
  const MeasuredSpace space = read_measured_space(file);
  double optimum = kNoTime;
  for (const auto& [index, time] : space.times) optimum = std::min(optimum, time.value_or(kNoTime));
  const auto near = std::ranges::count_if(
      space.times, [&](const auto& point) { return point.second.value_or(kNoTime) <= optimum * kNear; });
  const Replays guided = replay(space, optimum, guided_search, seeds);
  const Replays random = replay(space, optimum, random_search, seeds);
  const auto hits = [&](const Replays& replays) { return seeds - std::ssize(replays.gaps); };
  std::cout << text("| {} | {} | {} | {} / {} | {} / {} | {} / {} | {} | {:.1f} |\n", file.stem().string(),
                    space.times.size(), near, hits(guided), hits(random), percentile(guided.trials, 50),
                    percentile(random.trials, 50), percentile(guided.trials, 90),
                    percentile(random.trials, 90),
                    guided.gaps.empty() ? "" : text("{:.1f}%", 100 * percentile(guided.gaps, 100)),
                    1e3 * late_batch_seconds(space))
            << std::flush;
}

void run(std::vector<std::string> words) {
  int seeds = 100;
  if (words.size() >= 2 && words[0] == "--seeds") {
    seeds = std::stoi(words[1]);
    words.erase(words.begin(), words.begin() + 2);
  }
  if (words.empty() || seeds < 1) throw InputError("usage: search_replay [--seeds N] SWEEP.csv...");
  std::cout
      << text("{} seeds; pairs are guided / random\n\n", seeds)
      << "| Space | Points | Near | Hits | Median trials | Trials for 9 in 10 | Worst miss | ms a batch |\n"
         "|---|--:|--:|--:|--:|--:|--:|--:|\n";
  for (const std::string& file : words) report(file, seeds);
}

}  // namespace
}  // namespace runner::test

int main(int count, char** words) {
  try {
    runner::test::run({words + 1, words + count});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return runner::kBadInput;
  }
}

#include "run/tour.h"

#include <condition_variable>
#include <thread>

#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "run/finalists.h"

namespace runner {
namespace {

constexpr size_t kLargestBatch = 512;
// Cases are stored batch by batch, so this is about the most that an interruption loses.
constexpr double kBatchSeconds = 30;

// A batch to measure, or with no cases, a size to conclude.
struct Errand {
  SizeAgenda* size = nullptr;
  std::vector<Case> cases;
};

class Tour {
 public:
  Tour(Services& services, Group& group, size_t lanes, std::span<const SaveSpec> saves,
       const std::function<void(const SizeAgenda&)>& finished)
      : services_(services),
        group_(group),
        lanes_(lanes),
        saves_(saves),
        finished_(finished),
        at_work_(group.sizes.size()) {
    for (SizeAgenda& size : group.sizes) open_.push_back(&size);
  }

  void work(Bench& bench) {
    try {
      if (wait_for_turn(bench)) run_errands(bench);
    } catch (const MachineError& error) {
      const std::lock_guard lock(mutex_);
      if (--lanes_ == 0) return stop();
      log::warn(
          text("{} failed, and leaves its cases to the others: {}", label_of(bench.device()), error.what()));
      last_failure_ = std::current_exception();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      stop();
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
    if (!open_.empty()) std::rethrow_exception(last_failure_);
  }

 private:
  void stop() {
    if (!error_) error_ = std::current_exception();
    services_.stopping = true;
    changed_.notify_all();
  }

  // False where other lanes have finished the work meanwhile.
  bool wait_for_turn(Bench& bench) {
    if (bench.take_turn()) return true;
    log::info(text("waiting for another runner to finish with {}", label_of(bench.device())));
    std::unique_lock lock(mutex_);
    while (!bench.take_turn()) {
      throw_if_interrupted();
      if (open_.empty() || error_) return false;
      changed_.wait_for(lock, std::chrono::milliseconds(20));
    }
    return true;
  }

  int& at_work(const SizeAgenda* size) { return at_work_[size - group_.sizes.data()]; }

  // With sizes enough to go round, each stays on one device, so that its cases are sampled side by side.
  std::optional<Errand> next_errand(const SizeAgenda* previous) {
    std::unique_lock lock(mutex_);
    while (!open_.empty() && !error_) {
      const bool sharing = open_.size() < lanes_;
      const auto preference = [&](SizeAgenda* size) { return size == previous ? -1 : at_work(size); };
      std::vector<SizeAgenda*> order(
          open_.begin(), open_.begin() + static_cast<std::ptrdiff_t>(std::min(open_.size(), 2 * lanes_)));
      std::ranges::stable_sort(order, {}, preference);
      for (SizeAgenda* size : order) {
        const auto share = static_cast<size_t>(size->source.expected_cases()) / lanes_ + 1;
        Errand errand{size, size->source.next(sharing ? std::min(share, kLargestBatch) : kLargestBatch)};
        if (errand.cases.empty() && at_work(size) > 0) continue;
        ++at_work(size);
        return errand;
      }
      changed_.wait(lock);
    }
    return std::nullopt;
  }

  void run_errands(Bench& bench) {
    Lane lane(services_, group_, bench);
    SizeAgenda* previous = nullptr;
    while (auto errand = next_errand(previous)) {
      SizeAgenda& size = *(previous = errand->size);
      const bool concluding = errand->cases.empty();
      try {
        lane.open(size);
        if (concluding) {
          conclude(lane, services_, size, saves_);
        } else {
          measure(lane, size, errand->cases);
        }
      } catch (...) {
        hand_in(*errand, false);
        throw;
      }
      hand_in(*errand, concluding);
    }
  }

  void hand_in(const Errand& errand, bool concluded) {
    const std::lock_guard lock(mutex_);
    errand.size->source.give_back(errand.cases);
    --at_work(errand.size);
    if (concluded) {
      open_.erase(std::ranges::find(open_, errand.size));
      std::ranges::sort(errand.size->records, {}, &CaseRecord::ordinal);
      finished_(*errand.size);
    }
    changed_.notify_all();
  }

  // Admits cases until memory or the batch's time is used up. The rest wait for another batch.
  std::vector<Entrant> admit(Lane& lane, const std::vector<Case>& cases, double seconds) const {
    constexpr int64_t kUsualSamples = 15;
    const auto samples =
        static_cast<double>(group_.setting.experiment.sampling.repetitions.value_or(kUsualSamples));
    std::vector<Entrant> entrants;
    entrants.reserve(cases.size());
    for (const Case& chosen : cases) entrants.push_back(lane.enter(chosen));
    const Stopwatch watch;
    std::set<std::string> variants;
    for (size_t i = 0; i < entrants.size(); ++i) {
      const bool new_variant = variants.insert(entrants[i].chosen.variant).second;
      if ((!new_variant && watch.seconds() > seconds) || !lane.admit(entrants[i])) {
        entrants.resize(i);
        break;
      }
      seconds -= samples * 1e-9 * static_cast<double>(entrants[i].survey.time_ns);
    }
    return entrants;
  }

  // Leaves in `cases` those that are not stored.
  void measure(Lane& lane, SizeAgenda& size, std::vector<Case>& cases) {
    std::unique_lock lock(mutex_);
    const double seconds = std::min(size.source.seconds_left().value_or(kBatchSeconds), kBatchSeconds);
    lock.unlock();
    std::vector<Entrant> entrants = admit(lane, cases, seconds);

    lock.lock();
    const Timer timer = lane.timer_for(entrants, size.timer);
    const bool any_timed = std::ranges::any_of(entrants, &Entrant::is_ok);
    if (any_timed) size.timer = timer;
    std::map<std::string, double> leaders;
    for (const CaseRecord* record : ranked(size.records))
      leaders.emplace(record->variant, record->summary->median);
    lock.unlock();
    lane.sample(entrants, {timer}, leaders);

    std::vector<CaseWrite> writes;
    for (Entrant& entrant : entrants) {
      if (group_.setting.experiment.sampling.energy) lane.measure_energy(entrant);
      writes.push_back({std::move(entrant.record), std::move(entrant.samples)});
    }
    std::ranges::sort(writes, {}, [](const CaseWrite& write) { return write.record.ordinal; });
    services_.ledger.book("store", [&] { services_.journal.write(writes); });
    cases.erase(cases.begin(), cases.begin() + std::ssize(writes));

    lock.lock();
    for (CaseWrite& write : writes) size.source.tell(size.records.emplace_back(std::move(write.record)));
    // The last batch stays loaded for the finalists, where this lane is sure to be the one that measures
    // them.
    const bool last =
        lanes_ == 1 && cases.empty() && size.source.is_listed() && size.source.waiting().empty();
    if (!last) release_cases(lane, services_.journal, size.records);
  }

  Services& services_;
  Group& group_;
  size_t lanes_;
  std::span<const SaveSpec> saves_;
  const std::function<void(const SizeAgenda&)>& finished_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<SizeAgenda*> open_;
  std::vector<int> at_work_;
  std::exception_ptr error_, last_failure_;
};

}  // namespace

void tour(Services& services, Group& group, std::span<Bench* const> benches, std::span<const SaveSpec> saves,
          const std::function<void(const SizeAgenda&)>& finished) {
  Tour shared(services, group, benches.size(), saves, finished);
  {
    std::vector<std::jthread> others;
    for (Bench* bench : benches.subspan(1)) others.emplace_back([&, bench] { shared.work(*bench); });
    shared.work(*benches[0]);
  }
  shared.rethrow();
}

}  // namespace runner

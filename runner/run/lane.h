// One device at work on one size at a time: it opens the size, admits cases and samples them in shuffled
// rounds.
#pragma once

#include <atomic>
#include <optional>
#include <random>
#include <span>
#include <vector>

#include "experiment/planner.h"
#include "measure/rounds.h"
#include "run/agenda.h"
#include "run/journal.h"
#include "run/progress.h"
#include "worker/bench.h"

namespace runner {

// What all of a run's lanes share.
struct Services {
  CompilePool& compiles;
  Journal& journal;
  Progress& progress;
  Ledger& ledger;
  bool settles = true;               // false where other shards hold some of each size's cases
  std::atomic<bool> warned = false;  // of a disturbed GPU
  std::atomic<bool> stopping = false;
};

// A case on its way to a result. A failure ends up in the record.
struct Entrant {
  Case chosen;
  PlannedCase planned;
  CaseRecord record;
  Survey survey;
  std::vector<Sample> samples;  // of this measuring
  Standing standing;
  double progress = 0;  // the share that the progress bar has been told of

  bool is_ok() const { return record.status == Status::kOk; }
};

// Which measuring this is, and with what.
struct Heat {
  Timer timer = Timer::kHost;
  int final = 0;
  int first_round = 0;
};

class Lane {
 public:
  Lane(Services& services, const Group& group, Bench& bench);

  // Makes the inputs and runs the reference, unless this size is open already.
  void open(const SizeAgenda& size);

  Entrant enter(const Case& chosen);

  // Loads and checks a case. False where it must wait until the loaded cases have freed their memory.
  bool admit(Entrant& entrant);

  // `settled` is the timer of the size's earlier cases.
  Timer timer_for(std::span<const Entrant> entrants, std::optional<Timer> settled) const;

  // Gives the timer that was used. `leaders` has each variant's best median among earlier cases.
  Timer sample(std::span<Entrant> entrants, const Heat& heat, std::map<std::string, double> leaders = {});

  void measure_energy(Entrant& entrant);
  void save(Entrant& entrant, const SaveSpec& spec);

  // Tears down the loaded cases but `kept`. Gives the ordinals and errors of those for which that failed.
  std::vector<std::pair<int64_t, CaseError>> release_all(const std::set<int64_t>& kept = {});

 private:
  // One case's next round.
  struct Turn {
    Entrant* entrant = nullptr;
    RoundOrder order;
    int64_t warmups = 0;
  };

  void open_with(const std::optional<Case>& reference);
  void advance(Entrant& entrant, double share);
  void load(Entrant& entrant);
  void take_turns(std::span<const Turn> turns, const Heat& heat, Field& field);
  void note_round(const Turn& turn, const Round& round, const Heat& heat);
  void attempt(Entrant& entrant, const std::function<void()>& work);

  Services& services_;
  const Group& group_;
  const Sampling& sampling_;
  Bench& bench_;
  DeviceRecord device_;
  std::mt19937_64 shuffler_;

  const SizeAgenda* size_ = nullptr;
  SizePlan shared_;
  std::optional<CaseError> size_failure_;
  std::optional<std::string> reference_name_, reference_identity_;
  std::vector<Artifact> reference_artifacts_;
};

// Seconds to make and check a case's buffers, on top of any timeout.
double allowance_for(const PlannedCase& planned);

void fail(CaseRecord& record, const CaseError& error);

}  // namespace runner

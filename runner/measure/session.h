// One size on one device: its inputs and expected outputs, made once, and the cases that are loaded.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "measure/expectation.h"

namespace runner {

struct Admission {
  std::string output_hash;
  Survey survey;
  std::optional<LaunchFacts> launch;
  int64_t steps = 0;
};

struct RoundOrder {
  int64_t id = 0;
  int64_t samples = 0;
  Timer timer = Timer::kHost;
  bool or_events = false;  // where there is no CUPTI
  Cache cache = Cache::kCold;
};

struct Round {
  std::vector<int64_t> times_ns;
  Timer timer = Timer::kHost;
  double tick_ns = 0;
  Conditions conditions;
};

// A case's failure is a CaseError, after which the case is no longer loaded.
class Session {
 public:
  Session(Device& device, std::vector<Check> checks, const Scope& scope,
          const std::optional<Program>& reference);

  // Loads a case, runs it once and checks the answer.
  Admission admit(int64_t id, const Program& program);
  // Takes some samples and checks the last one's answer.
  void sample(const RoundOrder& order);
  // One round for each `sample` that has succeeded since the last call.
  std::vector<Round> collect();
  std::optional<double> energy(int64_t id, int64_t sample_ns);
  void save(int64_t id, const std::string& buffer, const DataFile& file);
  void release(int64_t id);

 private:
  template <class Work>
  auto with_trial(int64_t id, const Work& work);

  Device& device_;
  std::vector<Check> checks_;
  BufferPool pool_;
  std::vector<Expectation> expectations_;
  std::map<int64_t, std::unique_ptr<Trial>> trials_;
  std::vector<std::pair<Round, Times>> uncollected_;
};

}  // namespace runner

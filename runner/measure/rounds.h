// How many samples to take, and with which timer.
#pragma once

#include <optional>
#include <span>

#include "device/device.h"
#include "experiment/experiment.h"
#include "stats/summary.h"

namespace runner {

// How far one case's sampling has come, within one measuring.
struct Standing {
  int64_t rounds = 0;
  double seconds = 0;  // spent on it, checks included
  int64_t expected_ns = 0;
  std::optional<Summary> summary;
};

// What else bears on when to stop.
struct Field {
  Timer timer = Timer::kHost;
  double tick_ns = 0;
  double seconds = 0;               // spent on all cases that are sampled together
  std::optional<double> leader_ns;  // the best median so far of the same variant
  bool finalists = false;
};

// The number of samples in a case's next round; 0 when it is done.
int64_t next_round_size(const Sampling& sampling, const Standing& standing, const Field& field);

// Whether `repetitions: auto` knows the median well enough.
bool is_settled(const Summary& summary, const Field& field);

// The one timer for cases that are ranked together.
Timer common_timer(std::span<const Survey> surveys);

}  // namespace runner

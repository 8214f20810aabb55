#include "measure/session.h"

#include "base/outcome.h"
#include "base/text.h"
#include "measure/energy.h"
#include "measure/verify.h"

namespace runner {

Session::Session(Device& device, std::vector<Check> checks, const Scope& scope,
                 const std::optional<Program>& reference)
    : device_(device), checks_(std::move(checks)), pool_(device) {
  std::optional<Trial> trial;
  if (reference) {
    trial.emplace(device, pool_, *reference).run_once();
    verify(device, *trial, checks_, {});
  }
  for (const Check& check : checks_) {
    if (auto made = make_expectation(device, check, scope, trial ? &*trial : nullptr))
      expectations_.push_back(std::move(*made));
  }
  if (trial) trial->teardown();
}

template <class Work>
auto Session::with_trial(int64_t id, const Work& work) {
  try {
    return work(*trials_.at(id));
  } catch (const Damage&) {
    throw;
  } catch (const CaseError& error) {
    if (error.status != Status::kFault) release(id);
    throw;
  }
}

Admission Session::admit(int64_t id, const Program& program) {
  trials_[id] = std::make_unique<Trial>(device_, pool_, program);
  return with_trial(id, [&](Trial& trial) {
    const int64_t first_run_ns = trial.run_once();
    std::string hash = verify(device_, trial, checks_, expectations_);
    const Survey survey = program.plan.needs_host_clock ? Survey{first_run_ns, Timer::kHost}
                                                        : device_.survey(trial.workload(), first_run_ns);
    return Admission{std::move(hash), survey, trial.launch(), std::ssize(trial.workload().steps.order)};
  });
}

void Session::sample(const RoundOrder& order) {
  with_trial(order.id, [&](Trial& trial) {
    const Timer timer = order.or_events && !device_.has_timer(order.timer) ? Timer::kEvents : order.timer;
    Times times = device_.time(trial.workload(), timer, order.cache, order.samples);
    const Round round{{}, timer, device_.tick_ns(timer), device_.conditions()};
    verify(device_, trial, checks_, expectations_);
    uncollected_.emplace_back(round, std::move(times));
  });
}

std::vector<Round> Session::collect() {
  std::vector<Round> rounds;
  for (auto& [round, times] : std::exchange(uncollected_, {}))
    rounds.emplace_back(std::move(round)).times_ns = times();
  return rounds;
}

std::optional<double> Session::energy(int64_t id, int64_t sample_ns) {
  return with_trial(id, [&](Trial& trial) {
    const auto joules = joules_per_sample(device_, trial.workload(), sample_ns);
    if (joules) verify(device_, trial, checks_, expectations_);
    return joules;
  });
}

void Session::save(int64_t id, const std::string& buffer, const DataFile& file) {
  with_trial(id, [&](Trial& trial) {
    // Other cases have used the buffers since this one ran.
    trial.run_once();
    verify(device_, trial, checks_, expectations_);
    const Trial::Named& output = *named(trial.buffers(), buffer);
    const View& view = output.buffer->view();
    write_elements(file, view.type, output.shape, [&](int64_t first, const View& piece) {
      device_.copy(piece.data, part_of(view, first, piece.count));
      device_.wait();
    });
  });
}

void Session::release(int64_t id) { trials_.extract(id).mapped()->teardown(); }

}  // namespace runner

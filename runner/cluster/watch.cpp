#include <iostream>
#include <thread>

#include "base/clock.h"
#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "cluster/census.h"
#include "cluster/slurm.h"
#include "cluster/submit.h"
#include "report/table.h"
#include "run/conduct.h"
#include "store/store.h"

namespace runner {
namespace {

// None where Slurm cannot be asked.
std::optional<Queue> queue_if_known(const std::vector<std::string>& jobs) {
  try {
    return look_at_queue(jobs);
  } catch (const MachineError& error) {
    throw_if_interrupted();
    log::warn(error.what());
    return std::nullopt;
  }
}

void pause_for(double seconds) {
  for (const Stopwatch watch; watch.seconds() < seconds;) {
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

// Ever less often, since every look is work for a controller that the whole cluster shares. It may be away
// for minutes while it restarts.
void wait_for_empty_queue(const std::vector<std::string>& jobs) {
  constexpr double kLongestPause = 20;
  constexpr int kMostFailures = 30;
  const Stopwatch waited;
  for (int failures = 0; failures < kMostFailures;) {
    const std::optional<Queue> queue = queue_if_known(jobs);
    log::progress(queue && !queue->empty() ? "Slurm: " + queue_text(*queue) : "");
    if (queue && queue->empty()) return;
    failures = queue ? 0 : failures + 1;
    pause_for(std::clamp(waited.seconds() / 10, 0.5, kLongestPause));
  }
  throw MachineError("Slurm does not answer; the jobs may still be going");
}

}  // namespace

int wait_for_jobs(const ShardFolder& folder) {
  try {
    // A quick run may be complete and cleared away already.
    if (fs::exists(folder.submission())) wait_for_empty_queue(read_submission(folder).jobs);
  } catch (const Interrupted&) {
    log::progress("");
    log::info("the jobs go on; `runner show` gives progress");
    throw;
  }
  if (fs::exists(folder.submission())) {
    show_shards(std::cout, folder, Detail::kBrief);
    return kMachineCannot;
  }
  Database database(folder.database, Database::Mode::kRead);
  const RunRecord run = find_run(database, folder.uuid);
  const std::vector<CaseRecord> cases = read_cases(database, run.id);
  print_run(std::cout, run, cases, Detail::kBrief);
  return sum_up(run.id, folder.database, cases);
}

void show_shards(std::ostream& out, const ShardFolder& folder, Detail detail) {
  const Submission submission = read_submission(folder);
  const Queue queue = queue_if_known(submission.jobs).value_or(Queue());
  const Census census = take_census(folder);
  Database database(folder.database, Database::Mode::kRead);
  RunRecord run = find_run(database, folder.uuid);
  // The database knows only of processes that write to it.
  if (run.status == RunStatus::kInterrupted && (!queue.empty() || !census.running.empty()))
    run.status = RunStatus::kRunning;
  run.planned_cases = census.cases;
  print_run(out, run, read_cases(database, run.id), detail);
  print_census(out, census);
  if (!queue.empty())
    print_line(out, text("Slurm jobs {}: {}", join(submission.jobs, " and "), queue_text(queue)));
  if (run.status != RunStatus::kRunning) print_missing(out, census, detail);
  if (submission.uses_slurm) print_line(out, "logs: " + folder.path().string());
}

}  // namespace runner

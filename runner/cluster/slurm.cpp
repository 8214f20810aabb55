#include "cluster/slurm.h"

#include <algorithm>

#include "base/error.h"
#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "cluster/census.h"

namespace runner {
namespace {

using Words = std::vector<std::string>;

std::string number_of_job(const std::string& job) { return job.substr(0, job.find(';')); }

Words numbers_of_jobs(Words jobs) {
  std::ranges::transform(jobs, jobs.begin(), number_of_job);
  return jobs;
}

Finished ask_slurm(Words command, const Words& jobs = {}) {
  if (!find_program(command[0])) {
    throw MachineError(
        text("there is no {} here: use a Slurm login node, or see `submit --prepare` and "
             "`resume --here`",
             command[0]));
  }
  if (!jobs.empty() && jobs[0].contains(";"))
    command.insert(command.begin() + 1, "--clusters=" + jobs[0].substr(jobs[0].find(';') + 1));
  return run_program(command);
}

// Slurm reads the whole path as a pattern, in which % is doubled to stand for itself. One backslash anywhere
// turns patterns off, and is doubled itself; then all tasks must share the log `plain`.
std::string log_option(const ShardFolder& folder, const std::string& pattern, const std::string& plain) {
  const std::string path = folder.path();
  const char special = path.contains("\\") ? '\\' : '%';
  return text("--output={}/{}", join(split(path, special), std::string(2, special)),
              special == '%' ? pattern : plain);
}

// The last of two options counts: the user's replace `defaults`, and `fixed` replace theirs.
Words sbatch_command(const SlurmRequest& request, const Words& defaults, const Words& fixed,
                     const std::string& step) {
  Words command = {"sbatch", "--job-name=" + request.name};
  for (const Words& part :
       {defaults, request.options, {"--parsable"}, fixed, {request.folder.script(), step}})
    command.append_range(part);
  return command;
}

// Sites add notices to sbatch's output, before the number and after it.
std::string call_sbatch(const Words& command) {
  const Finished finished = ask_slurm(command);
  if (finished.status != 0) throw MachineError(text("sbatch refused the job:\n{}", trim(finished.output)));
  std::string job;
  for (const std::string& line : split(finished.output, '\n')) {
    const std::string number = number_of_job(line);
    if (!number.empty() && number.find_first_not_of("0123456789") == std::string::npos) {
      job = line;
    } else if (!trim(line).empty()) {
      log::info(line);
    }
  }
  if (job.empty()) throw MachineError("sbatch queued no job");
  return job;
}

}  // namespace

void check_sbatch_options(const Words& options) {
  if (!options.empty() && !options[0].starts_with('-')) {
    throw InputError(text("'{}' is no option of sbatch", options[0]),
                     "name one experiment or run, and put sbatch's options after --");
  }
  for (const std::string& option : options) {
    const std::string name =
        option.starts_with("--") ? option.substr(0, option.find('=')) : option.substr(0, 2);
    if (std::ranges::contains(std::array{"--array", "-a", "--wait", "-W", "--wrap", "--quiet", "-Q"}, name)) {
      throw InputError(text("sbatch's {} cannot be used here", name),
                       "runner has --shards and --wait of its own, before the --");
    }
  }
}

Words array_command(const SlurmRequest& request, const std::vector<int>& shards) {
  return sbatch_command(request,
                        {log_option(request.folder, "shard-%a.log", "shards.log"), "--signal=B:USR1@60"},
                        {"--array=" + ranges_text(shards)}, "shard");
}

// It runs however the shards end, so that what they did measure is kept.
Words gathering_command(const SlurmRequest& request, const Words& after) {
  const Words fixed =
      after.empty() ? Words() : Words{"--dependency=afterany:" + join(numbers_of_jobs(after), ":")};
  return sbatch_command(request, {log_option(request.folder, "gather.log", "gather.log")}, fixed, "gather");
}

Words queue_jobs(const SlurmRequest& request, const std::vector<int>& shards) {
  Words jobs;
  if (!shards.empty()) jobs.push_back(call_sbatch(array_command(request, shards)));
  try {
    jobs.push_back(call_sbatch(gathering_command(request, jobs)));
  } catch (...) {
    cancel_jobs(jobs);
    throw;
  }
  return jobs;
}

void cancel_jobs(const Words& jobs) {
  if (jobs.empty()) return;
  Words command = numbers_of_jobs(jobs);
  command.insert(command.begin(), "scancel");
  const Finished finished = ask_slurm(command, jobs);
  if (finished.status != 0) log::warn(text("`{}` failed: {}", join(command, " "), trim(finished.output)));
}

// Not sacct, which many sites switch off.
Queue look_at_queue(const Words& jobs) {
  if (jobs.empty()) return {};
  constexpr std::string_view kMark = "state=";
  const Finished finished =
      ask_slurm({"squeue", "--noheader", "--all", "--array", text("--format={}%T", kMark),
                 "--jobs=" + join(numbers_of_jobs(jobs), ",")},
                jobs);
  // Slurm forgets a job some minutes after its end.
  if (finished.status != 0 && !finished.output.contains("Invalid job id"))
    throw MachineError(text("squeue failed: {}", trim(finished.output)));
  Queue queue;
  for (const std::string& line : split(finished.output, '\n')) {
    if (line.starts_with(kMark)) ++queue[line.substr(kMark.size())];
  }
  return queue;
}

std::string queue_text(const Queue& queue) {
  Words parts;
  for (const auto& [state, tasks] : queue) parts.push_back(text("{} {}", tasks, state));
  return join(parts, ", ");
}

}  // namespace runner

#include "cluster/submit.h"

#include <cstdlib>
#include <iostream>
#include <numeric>

#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "cluster/census.h"
#include "cluster/script.h"
#include "cluster/slurm.h"
#include "cluster/steps.h"
#include "run/devices.h"
#include "run/journal.h"
#include "run/preflight.h"
#include "store/merge.h"

namespace runner {
namespace {

void refuse_open_ended(const Experiment& experiment) {
  const std::string mend =
      "use 'search: {strategy: random, budget: N}', or run it on one machine with --device all";
  if (experiment.search.strategy == Strategy::kGuided)
    throw InputError("a guided search cannot be sharded: each of its cases depends on the results before it",
                     mend);
  if (experiment.search.seconds)
    throw InputError("a search with a 'time' cannot be sharded: its cases are not known in advance", mend);
}

void check_device_choice(const std::string& devices) {
  if (devices == "auto" || devices == "all") return;
  try {
    std::unique_ptr<Child> worker;
    choose_gpus(devices, "", worker);
  } catch (const MachineError& error) {
    log::debug(error.what());  // the nodes have other GPUs than this machine
  }
}

struct TryOut {
  bool for_gpu = false;
  std::vector<std::string> files_read;
};

// A mistake is better found now than after hours in the queue.
TryOut try_out(const Job& job) {
  DataFiles files;
  const std::vector<Group> groups = make_agenda(job, nominal_gpus(job.recipe), files);
  TryOut tried{groups[0].devices[0].kind == DeviceKind::kCuda};
  try {
    CompilePool compiles(patience_of(job.experiment.sampling));
    const Preflight found = preflight(groups, compiles);
    for (const std::string& error : found.compile_errors) log::warn(error);
    tried.files_read = keys_of(found.dependencies);
  } catch (const MachineError& error) {
    log::warn(text("the code cannot be tried on this machine: {}", error.what()));
  }
  return tried;
}

bool asks_for_gpu(const std::vector<std::string>& options) {
  const auto names_one = [](const std::string& word) {
    return word.contains("gpu") || word.starts_with("-G");
  };
  const auto is_set = [](const char* variable) { return std::getenv(variable) != nullptr; };
  return std::ranges::any_of(options, names_one) ||
         std::ranges::any_of(std::array{"SBATCH_GPUS", "SBATCH_GPUS_PER_NODE", "SBATCH_GRES"}, is_set);
}

// Gives the files to archive.
FilesToArchive check_submission(const Job& job, const Submission& submission) {
  refuse_open_ended(job.experiment);
  check_sbatch_options(submission.sbatch_options);
  check_usable(job.database);
  check_device_choice(submission.devices);
  const TryOut tried = try_out(job);
  if (tried.for_gpu && submission.uses_slurm && !asks_for_gpu(submission.sbatch_options))
    log::warn("no sbatch option asks for a GPU; most clusters need one such as `-- --gpus=1`");
  return files_of(job.experiment, tried.files_read);
}

// The folder is named by the run's uuid, which is known only once the run is stored.
ShardFolder freeze(const Job& job, const FilesToArchive& files, const fs::path& draft) {
  RunRecord run = job.run;
  run.recipe = json_of(job.recipe);
  Database frozen(draft, Database::Mode::kCreate);
  run = begin_run(frozen, run, files);
  end_run(frozen, run.id, RunStatus::kInterrupted);
  return shard_folder(job.database, run.uuid);
}

std::vector<int> every_shard(const Submission& submission) {
  std::vector<int> shards(submission.shards);
  std::iota(shards.begin(), shards.end(), 0);
  return shards;
}

void hand_to_slurm(const ShardFolder& folder, const std::string& name, const std::vector<int>& shards,
                   Submission& submission) {
  // A copy, so that building or upgrading runner changes nothing for jobs in the queue.
  make_once(folder.program(), [](const fs::path& draft) { fs::copy_file(own_executable(), draft); });
  replace_file(folder.script(), job_script(folder));
  submission.jobs = queue_jobs({folder, name, submission.sbatch_options}, shards);
  write_submission(folder, submission);
}

void announce(const ShardFolder& folder, RunId run, const std::vector<int>& shards,
              const Submission& submission) {
  const std::string array = shards.empty() ? ""
                                           : text("job {} runs {} ({}), and ", submission.jobs.front(),
                                                  plural(std::ssize(shards), "shard"), ranges_text(shards));
  log::info(text("run {0}: {1}job {2} gathers; `runner show {0}` gives progress, and the logs are in {3}",
                 run, array, submission.jobs.back(), folder.path().string()));
}

RunRecord store_frozen(const ShardFolder& folder) {
  Database database(folder.database, Database::Mode::kCreate);
  merge_databases(database, std::array{folder.frozen()});
  return find_run(database, folder.uuid);
}

}  // namespace

ShardFolder submit(Job& job, Submission submission) {
  catch_interrupts();
  const FilesToArchive files = check_submission(job, submission);
  const TemporaryFolder drafts(shard_folder(job.database, "").database.parent_path());
  ShardFolder folder = freeze(job, files, drafts.path() / "run.db");
  try {
    fs::create_directories(folder.path());
    fs::rename(drafts.path() / "run.db", folder.frozen());
    write_submission(folder, submission);
    throw_if_interrupted();
    if (submission.uses_slurm)
      hand_to_slurm(folder, job.experiment.name, every_shard(submission), submission);
    // Last, since a run cannot be taken out of the database again. The jobs do not need it there.
    job.run = store_frozen(folder);
  } catch (...) {
    cancel_jobs(submission.jobs);
    clear_away(folder);
    throw;
  }
  if (submission.uses_slurm) {
    announce(folder, job.run.id, every_shard(submission), submission);
  } else {
    log::info(
        text("run {0} is ready: `runner shard {0} I` for each I from 0 to {1}, then `runner gather {0}`",
             job.run.id, submission.shards - 1));
  }
  return folder;
}

void rehearse_submission(const Job& job, const Submission& submission) {
  catch_interrupts();
  check_submission(job, submission);
  const SlurmRequest request{shard_folder(job.database, "UUID"), job.experiment.name,
                             submission.sbatch_options};
  std::cout << job_script(request.folder);
  log::info(shell_line(array_command(request, every_shard(submission))));
  log::info(shell_line(gathering_command(request, {"ARRAY"})));
}

int resume_shards(const ShardFolder& folder, const Resumption& resumption) {
  catch_interrupts();
  check_sbatch_options(resumption.sbatch_options);
  Submission submission = read_submission(folder);
  const bool here = resumption.here || (!submission.uses_slurm && resumption.sbatch_options.empty());
  const RunRecord run = store_frozen(folder);
  if (!here || find_program("squeue")) {
    if (const Queue queue = look_at_queue(submission.jobs); !queue.empty()) {
      throw InputError(text("run {} still has jobs in Slurm's queue: {}", run.id, queue_text(queue)),
                       "wait for them, or cancel them first");
    }
  }
  const Census census = take_census(folder);
  if (!census.running.empty() || run.status == RunStatus::kRunning)
    throw InputError(text("run {} is still running", run.id), "wait for its processes, or stop them first");
  if (here) return finish_here(folder, resumption.devices);

  submission.uses_slurm = true;
  submission.devices = resumption.devices.value_or(submission.devices);
  check_device_choice(submission.devices);
  if (!resumption.sbatch_options.empty()) submission.sbatch_options = resumption.sbatch_options;
  const Submission before = read_submission(folder);
  write_submission(folder, submission);  // a task may start at once, and reads its device here
  try {
    hand_to_slurm(folder, run.experiment, census.unfinished, submission);
  } catch (...) {
    write_submission(folder, before);
    throw;
  }
  announce(folder, run.id, census.unfinished, submission);
  return resumption.wait ? wait_for_jobs(folder) : kDone;
}

}  // namespace runner

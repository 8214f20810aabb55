// Slurm's commands are scripts here, which note how they were called.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "base/process.h"
#include "cluster/sweep.h"

namespace runner::test {
namespace {

struct MockSlurm : Sweep {
  MockSlurm() {
    environment.push_back(text("PATH={}:{}", path("bin").string(), std::getenv("PATH")));
    environment.push_back("RUNNER_CACHE=" +
                          (runner_binary().parent_path().parent_path() / "test-cache").string());
    for (const char* name : {"squeue", "scancel", "scontrol"}) mock(name, "");
    mock("sbatch", "echo 'sbatch: a notice' >&2; wc -l <\"$GATES/sbatch.calls\"");
  }

  void mock(const std::string& name, const std::string& body) const {
    const fs::path script =
        write("bin/" + name, text("#!/bin/bash\nprintf '<%s>' \"$@\" >>\"$GATES/{0}.calls\"\n"
                                  "echo >>\"$GATES/{0}.calls\"\n{1}\n",
                                  name, body));
    fs::permissions(script, fs::perms::owner_all);
  }

  Words calls(const std::string& name) const { return split(trim(read_file(path(name + ".calls"))), '\n'); }

  pid_t start_script(const fs::path& script, const std::string& step, int task = 0) const {
    Words command = {"env", "-C", path(), "SLURM_ARRAY_JOB_ID=1", text("SLURM_ARRAY_TASK_ID={}", task)};
    command.append_range(environment);
    command.insert(command.end(), {"bash", script, step});
    const Descriptor log(::creat(path("job.log").c_str(), 0600));
    return spawn(command, {{log.get(), STDOUT_FILENO}, {log.get(), STDERR_FILENO}});
  }
};

TEST_CASE("the job script and sbatch's options keep hostile names as text") {
  MockSlurm slurm;
  const std::string name(kHostileName);
  const std::string database = name + "\n#SBATCH --wrap=x\\/r.db";
  fs::copy_file(slurm.path("sweep.yaml"), slurm.path(name + ".yaml"));
  const Outcome submitted = slurm.expect(0, {"submit", name + ".yaml", "--db", database, "--tag", name,
                                             "--shards", "2", "--device", "cpu", "--", "--comment", name});
  CHECK_CONTAINS(submitted.err, "sbatch: a notice");
  const std::string calls = read_file(slurm.path("sbatch.calls"));
  CHECK_CONTAINS(calls, text("<--job-name={}>", name));
  CHECK_CONTAINS(calls, text("<--comment><{}><--parsable><--array=0-1>", name));

  const fs::path script = slurm.path(database + "-shards") / trim(submitted.out) / "job.sh";
  CHECK(wait_for(slurm.start_script(script, "shard", 0)) == 0);
  CHECK(wait_for(slurm.start_script(script, "shard", 1)) == 0);
  CHECK(wait_for(slurm.start_script(script, "gather")) == 0);
  CHECK_CONTAINS(slurm.ask(database, "SELECT runs.status, count(*) FROM runs JOIN results USING (run_id)"),
                 "complete,18");
  CHECK_FALSE(fs::exists(slurm.path("owned")));
}

TEST_CASE("a dry run prints the script, and neither submits nor stores") {
  const MockSlurm slurm;
  const Outcome outcome =
      slurm.expect(0, {"submit", "sweep.yaml", "--shards", "4", "--dry-run", "--", "-C", "a|b"});
  CHECK(outcome.out.starts_with("#!/bin/bash\n#SBATCH --requeue\n"));
  CHECK_CONTAINS(outcome.err, "-C 'a|b' --parsable --array=0-3");
  CHECK_CONTAINS(outcome.err, "--dependency=afterany:ARRAY");
  CHECK_CONTAINS(slurm.expect(2, {"submit", "sweep.yaml", "--", "--array=1-2"}).err, "cannot be used here");
  CHECK_CONTAINS(slurm.expect(2, {"submit", "sweep.yaml", "sweep.yaml"}).err, "no option of sbatch");
  CHECK_FALSE(fs::exists(slurm.path("sbatch.calls")));
  CHECK_FALSE(fs::exists(slurm.path("results")));
}

TEST_CASE("a refusal by sbatch is shown, and leaves no run and no job") {
  const MockSlurm slurm;
  const std::string refuse = "echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1";
  for (const std::string& body : {refuse, "[[ $* == *--array* ]] && echo '41;north' && exit; " + refuse}) {
    slurm.mock("sbatch", body);
    CHECK_CONTAINS(slurm.expect(3, {"submit", "sweep.yaml", "--shards", "2"}).err,
                   "QOSMaxSubmitJobPerUserLimit");
    CHECK(fs::is_empty(slurm.path("results")));
  }
  CHECK(slurm.calls("scancel") == Words{"<--clusters=north><41>"});
}

TEST_CASE("resume submits only unfinished shards, and not while jobs are queued") {
  MockSlurm slurm;
  slurm.submit({"--shards", "4", "--", "--time=5"});
  CHECK_CONTAINS(slurm.calls("sbatch").at(1), "<--time=5><--parsable><--dependency=afterany:1>");
  slurm.expect(0, {"shard", "1", "1"});

  slurm.mock("squeue", "echo state=PENDING; echo state=PENDING");
  CHECK_CONTAINS(slurm.expect(0, {"show"}).out, "Slurm jobs 1 and 2: 2 PENDING");
  CHECK_CONTAINS(slurm.expect(2, {"resume", "1"}).err, "still has jobs");
  slurm.mock("squeue", "echo 'Unable to contact slurm controller' >&2; exit 1");
  CHECK_CONTAINS(slurm.expect(3, {"resume", "1"}).err, "Unable to contact");

  slurm.mock("squeue", "echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1");
  CHECK_CONTAINS(slurm.expect(3, {"resume", "1", "--wait"}).out, "unfinished shards: 0,2-3");
  CHECK_CONTAINS(slurm.calls("sbatch").at(2), "<--time=5><--parsable><--array=0,2-3>");

  for (const char* shard : {"0", "2", "3"}) slurm.expect(0, {"shard", "1", shard});
  slurm.expect(0, {"resume", "1", "--", "--time=9"});
  REQUIRE(slurm.calls("sbatch").size() == 5);
  CHECK_CONTAINS(slurm.calls("sbatch").back(), "/gather.log><--time=9><--parsable></");
}

TEST_CASE("a task that is warned of its time limit asks to be requeued only once it has gained cases") {
  MockSlurm slurm;
  slurm.submit({"--set", "sizes.n=[1, 4]"});
  slurm.hold(1);
  slurm.hold(4);
  const pid_t task = slurm.start_script(slurm.shard_file("job.sh"), "shard");
  slurm.wait_for_arrival(1);
  ::kill(task, SIGUSR1);
  std::this_thread::sleep_for(std::chrono::seconds(1));
  CHECK_FALSE(fs::exists(slurm.path("scontrol.calls")));
  slurm.release(1);
  wait_until([&] { return fs::exists(slurm.path("scontrol.calls")); });
  slurm.release(4);
  CHECK(wait_for(task) == 0);
  CHECK(slurm.calls("scontrol") == Words{"<requeue><1_0>"});
}

}  // namespace
}  // namespace runner::test

// Runs that are stopped, starved or crowded, and then resumed, on the real binary.
#include <SQLiteCpp/Database.h>

#include <csignal>

#include "support/lab.h"

namespace runner::test {
namespace {

// Six sizes. The one with n = 4 waits for as long as the file `hold` exists, and says so in `held`.
void prepare_held_run(Lab& lab, const std::string& more = "") {
  lab.variant("waits", text("while (n == 4 && access(\"hold\", F_OK) == 0) {{ fclose(fopen(\"held\", "
                            "\"w\")); usleep(10000); }} {}",
                            Lab::kRight));
  lab.save("sizes: {n: {from: 1, to: 6}}\nrepetitions: 2\n" + more);
  lab.write("hold", "");
}

pid_t start_held(const Lab& lab, const Words& words = {"lab.yaml"}, const Words& environment = {}) {
  const pid_t runner = lab.start(words, environment);
  wait_until([&] { return fs::exists(lab.path("held")); });
  return runner;
}

}  // namespace

TEST_CASE("an interrupted or killed run keeps its finished cases, and resume repeats none") {
  for (const int signal : {SIGINT, SIGKILL}) {
    Lab lab;
    prepare_held_run(lab, signal == SIGKILL
                              ? "params: {p: {from: 1, to: 99}}\nsearch: {strategy: guided, budget: 1}\n"
                              : "");
    const pid_t runner = start_held(lab);
    CHECK(lab.value("SELECT status FROM runs") == "running");
    CHECK(lab.runner({"resume", "1"}).status == 2);
    ::kill(runner, signal);
    CHECK(lab.finish(runner).status == 128 + signal);
    wait_until([&] { return !lab.has_processes(); });
    CHECK_CONTAINS(lab.runner({"query", "SELECT status FROM runs"}).out, "interrupted");
    const Rows finished = lab.rows("SELECT * FROM samples");
    CHECK(lab.value("SELECT count(*) FROM results") == "3");

    for (const char* name : {"hold", "lab.yaml", "lab.cpp"}) fs::remove(lab.path(name));
    CHECK(lab.runner({"resume", "last"}).status == 0);
    CHECK(lab.rows("SELECT * FROM samples WHERE case_id <= 3") == finished);
    CHECK(lab.column("SELECT sizes ->> 'n' FROM results WHERE verified ORDER BY case_id") ==
          Words{"1", "2", "3", "4", "5", "6"});
    CHECK(lab.column("SELECT status FROM runs") == Words{"complete"});
  }
}

TEST_CASE("a search that is resumed in mid-size keeps to its budget") {
  Lab lab;
  lab.variant(
      "counts",
      text(
          R"(if (calls == 0) {{ FILE* log = fopen("admitted", "a"); fputc('.', log); const long seen = ftell(log); fclose(log);
    while (seen == 20 && access("hold", F_OK) == 0) {{ fclose(fopen("held", "w")); usleep(10000); }} }} {})",
          Lab::kRight));
  lab.save("params: {p: {from: 1, to: 999}}\nsearch: {strategy: guided, budget: 40}\nrepetitions: 2\n");
  lab.write("hold", "");
  const pid_t runner = start_held(lab);
  ::kill(runner, SIGKILL);
  lab.finish(runner);
  CHECK(lab.value("SELECT count(*) BETWEEN 1 AND 19 FROM results") == "1");
  fs::remove(lab.path("hold"));
  CHECK(lab.runner({"resume", "1"}).status == 0);
  CHECK(lab.rows("SELECT count(*), count(DISTINCT params) FROM results") == Rows{{"40", "40"}});
}

TEST_CASE("a run that fills the disk keeps its finished cases, and resume repeats none") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  CHECK(lab.run("sizes: {n: {from: 1, to: 12}}\nrepetitions: 1000\n").status == 0);
  const auto whole = fs::file_size(lab.database());
  for (const auto room : {whole * 5 / 10, whole * 7 / 10, whole * 9 / 10}) {
    fs::remove(lab.database());
    const Outcome stopped =
        lab.runner({"lab.yaml"}, {"env", "--ignore-signal=XFSZ", "prlimit", text("--fsize={}", room)});
    CHECK_MESSAGE(stopped.status == kMachineCannot, stopped.err);
    CHECK_CONTAINS(lab.runner({"list", "runs"}).out, "interrupted");
    CHECK(lab.rows("SELECT count(*) BETWEEN 1 AND 11, min(samples) FROM results") == Rows{{"1", "1000"}});
    const Rows finished = lab.rows("SELECT * FROM samples");

    CHECK(lab.runner({"resume", "1"}).status == 0);
    CHECK(lab.rows(text("SELECT * FROM samples LIMIT {}", finished.size())) == finished);
    CHECK(lab.rows("SELECT count(*), count(DISTINCT sizes), sum(verified) FROM results") ==
          Rows{{"12", "12", "12"}});
    CHECK(lab.value("PRAGMA integrity_check") == "ok");
  }
}

TEST_CASE("the files that a killed resume unpacked are cleared away by the next, and a live one's are not") {
  Lab lab;
  prepare_held_run(lab);
  const auto unpacked = [&] {
    return std::ranges::count_if(fs::recursive_directory_iterator(lab.path("cache/scratch")),
                                 [](const fs::path& path) { return path.filename() == "lab.yaml"; });
  };
  const auto stop = [&](pid_t runner) {
    ::kill(runner, SIGKILL);
    lab.finish(runner);
    wait_until([&] { return !lab.has_processes(); });
    fs::remove(lab.path("held"));
  };
  stop(start_held(lab));
  const Words own_cache = {"RUNNER_CACHE=cache"};
  const pid_t resumed = start_held(lab, {"resume", "1"}, own_cache);
  CHECK(lab.runner({"rerun", "1"}, own_cache).status == 0);
  CHECK(unpacked() == 1);
  stop(resumed);
  CHECK(lab.runner({"rerun", "1"}, own_cache).status == 0);
  CHECK(unpacked() == 0);
}

TEST_CASE("an interrupted rerun is resumed only beside the run whose cases it repeats") {
  Lab lab;
  prepare_held_run(lab);
  fs::remove(lab.path("hold"));
  CHECK(lab.runner({"lab.yaml"}).status == 0);
  lab.write("hold", "");
  const pid_t runner = start_held(lab, {"rerun", "1"});
  ::kill(runner, SIGINT);
  lab.finish(runner);
  fs::remove(lab.path("hold"));

  CHECK(lab.runner({"export", "2", "--format", "db", "-o", "alone.db"}).status == 0);
  CHECK_CONTAINS(lab.runner({"resume", "1", "--db", "alone.db"}).err, "a run that is not in alone.db");
  CHECK(lab.runner({"merge", lab.database(), "--db", "alone.db"}).status == 0);
  CHECK_CONTAINS(lab.runner({"resume", "1", "--db", "alone.db"}).out, "6 of 6 outputs bit-identical");
}

TEST_CASE("resume refuses another compiler") {
  Lab lab;
  prepare_held_run(lab);
  const pid_t runner = start_held(lab);
  ::kill(runner, SIGINT);
  lab.finish(runner);
  fs::permissions(
      lab.write("new-c++", "#!/bin/sh\n[ \"$1\" = --version ] && echo 'new 99' || exec g++ \"$@\"\n"),
      fs::perms::owner_all);
  const Outcome refused = lab.runner({"resume", "1"}, {"CXX=./new-c++"});
  CHECK(refused.status == 3);
  CHECK_CONTAINS(refused.err, "here it would use new 99");
  CHECK(lab.value("SELECT count(*) FROM results") == "3");
}

TEST_CASE("an input that is edited during a run stops it, and resume finishes with the archived one") {
  Lab lab;
  lab.write("x.txt", "1 2 3 4\n");
  lab.variant("waits", text("while (p == 1 && access(\"hold\", F_OK) == 0) {{ fclose(fopen(\"held\", "
                            "\"w\")); usleep(10000); }} {}",
                            Lab::kRight));
  lab.save("sizes: {n: 4}\ninputs: {x: x.txt}\nparams: {p: 1}\nrepetitions: 1\nsave: {y: y.txt}\n");
  lab.write("hold", "");
  const pid_t runner = start_held(lab);
  lab.write("x.txt", "5 6 7 8\n");
  fs::remove(lab.path("hold"));
  CHECK_CONTAINS(lab.finish(runner).err, "x.txt changed during the run");
  CHECK(lab.runner({"resume", "1"}).status == 0);
  CHECK(read_file(lab.path("y.txt")) == "2\n4\n6\n8\n");
}

TEST_CASE("eight runs share one compile cache and one database, new or held open by a reader") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  lab.save("sizes: {n: [1, 2, 3]}\nrepetitions: 2\n");
  std::vector<pid_t> runners(8);
  const auto start_all = [&] {
    for (pid_t& runner : runners) runner = lab.start({"lab.yaml"}, {"RUNNER_CACHE=cache"});
  };
  const auto finish_all = [&] {
    for (const pid_t runner : runners) CHECK(lab.finish(runner).status == 0);
    return lab.rows("SELECT count(DISTINCT run_id), sum(verified) FROM results");
  };
  start_all();
  CHECK(finish_all() == Rows{{"8", "24"}});

  SQLite::Database reader(lab.database().string());
  reader.exec("BEGIN; SELECT count(*) FROM results");
  start_all();
  for (const pid_t runner : runners)
    wait_until([&] { return lab.errors_so_far(runner).contains("waiting for another process"); });
  reader.exec("COMMIT");
  CHECK(finish_all() == Rows{{"16", "48"}});
}

TEST_CASE("bad input leaves the database as it was, and a file that is not one is left alone") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  lab.run();
  const std::string before = read_file(lab.database());
  CHECK(lab.run("sizes: {n: [8, 1 / 0]}\n").status == 2);
  CHECK(lab.run("sizes: {n: [8, 2.5]}\n").status == 2);
  CHECK(read_file(lab.database()) == before);

  lab.save();
  lab.write("notes.db", "my notes");
  CHECK(lab.runner({"run", "lab.yaml", "--db", "notes.db"}).status == 2);
  CHECK(read_file(lab.path("notes.db")) == "my notes");
}

}  // namespace runner::test

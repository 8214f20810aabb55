// Real processes that write through the store, and are killed, starved of space or made to wait.
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "base/process.h"
#include "store/made_up.h"
#include "store/tamper.h"
#include "support/support.h"

namespace runner::test {
namespace {

constexpr int kSamples = 300;

pid_t in_child(const std::function<void()>& work) {
  const pid_t child = ::fork();
  REQUIRE(child >= 0);
  if (child > 0) return child;
  try {
    work();
  } catch (const MachineError&) {
    ::_exit(kMachineCannot);
  } catch (...) {
    ::_exit(kFailed);
  }
  ::_exit(kDone);
}

// Writes a run, and adds one byte to the file "done" for each case that the store has accepted.
void write_run(const Sandbox& box, int count) {
  const Descriptor done(::open(box.path("done").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600));
  Database database(box.database(), Database::Mode::kCreate);
  const RunId run = begin_run(database, made_up_run(), {}).id;
  for (int i = 0; i < count; ++i) {
    std::vector cases = {made_up_case(i, "a", 1000, 256, kSamples)};
    write_cases(database, run, cases);
    if (::write(done.get(), ".", 1) != 1) return;
  }
  end_run(database, run, RunStatus::kComplete);
}

size_t accepted(const Sandbox& box) {
  return fs::exists(box.path("done")) ? fs::file_size(box.path("done")) : 0;
}
size_t stored(const Sandbox& box) { return std::stoul(box.value("SELECT count(*) FROM results")); }

void check_whole(const Sandbox& box) {
  CHECK(box.value("PRAGMA integrity_check") == "ok");
  CHECK(box.rows("PRAGMA foreign_key_check").empty());
  for (const char* table : {"samples", "sample_records"}) {
    CHECK(box.value(text("SELECT count(*) FROM {}", table)) == std::to_string(stored(box) * (kSamples + 1)));
  }
}

void kill_and_wait(pid_t child) {
  ::kill(child, SIGKILL);
  REQUIRE(wait_for(child) == 128 + SIGKILL);
}

std::string ask(const Sandbox& box, const std::string& sql) {
  const Outcome outcome = box.runner({"query", sql, "--format", "csv"});
  REQUIRE_MESSAGE(outcome.status == kDone, outcome.err);
  return split(outcome.out, '\n').at(1);
}

TEST_CASE("200 kills at random moments lose no case and leave no run running") {
  const Sandbox box;
  write_run(box, 1);
  std::mt19937 random;
  int journals = 0;
  size_t unacknowledged = 0;
  for (int kill = 0; kill < 200; ++kill) {
    const pid_t child = in_child([&] { write_run(box, 1'000'000); });
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 40'000));
    kill_and_wait(child);
    journals += static_cast<int>(fs::exists(box.path("results/results.db-journal")));
    CHECK(ask(box, "SELECT count(*) FROM runs WHERE status = 'running'") == "0");
    // A kill between the commit and the byte leaves one case more than was accepted.
    const size_t extra = stored(box) - accepted(box);
    REQUIRE((extra == unacknowledged || extra == unacknowledged + 1));
    unacknowledged = extra;
  }
  check_whole(box);
  MESSAGE(stored(box), " cases stored; ", journals, " kills left a journal");
}

TEST_CASE("query works first thing after a kill that left the file half written") {
  const Sandbox box;
  write_run(box, 2);
  const auto size = fs::file_size(box.database());
  const pid_t child = in_child([&] {
    Database database(box.database(), Database::Mode::kWrite);
    const RunId run = begin_run(database, made_up_run(), {}).id;
    std::vector cases = {made_up_case(0, "more than SQLite's cache", 1000, 256, 300'000)};
    database.write([&] {
      write_cases(database, run, cases);
      ::raise(SIGKILL);
    });
  });
  REQUIRE(wait_for(child) == 128 + SIGKILL);
  REQUIRE(fs::file_size(box.database()) > size);
  CHECK(ask(box, "SELECT count(*), (SELECT status FROM runs WHERE run_id = 2) FROM results") ==
        "2,interrupted");
  check_whole(box);
}

TEST_CASE("a dead run shows as interrupted, in plain SQLite too") {
  const Sandbox box;
  const pid_t child = in_child([&] {
    Database database(box.database(), Database::Mode::kCreate);
    begin_run(database, made_up_run(), {});
    box.write("begun", "");
    std::this_thread::sleep_for(std::chrono::minutes(2));
  });
  const auto plain_status = [&] { return box.value("SELECT status FROM runs"); };
  const auto age_by = [&](int seconds) {
    tamper(box.database(), text("UPDATE run_records SET heartbeat = heartbeat - {}", seconds));
  };
  wait_until([&] { return fs::exists(box.path("begun")); });
  CHECK(plain_status() == "running");
  age_by(3600);
  CHECK(ask(box, "SELECT status FROM runs") == "running");
  CHECK_CONTAINS(box.runner({"list", "runs"}).out, "running");
  wait_until([&] { return plain_status() == "running"; });  // the next heartbeat

  kill_and_wait(child);
  const std::string before = read_file(box.database());
  CHECK(ask(box, "SELECT status FROM runs") == "interrupted");
  CHECK((read_file(box.database()) == before));
  age_by(3600);
  CHECK(plain_status() == "interrupted");
  age_by(-3600);
  CHECK_CONTAINS(box.runner({"list", "runs"}).out, "interrupted");
  CHECK(plain_status() == "interrupted");
}

TEST_CASE("running out of space loses no case") {
  for (rlim_t limit = 100'000; limit < 300'000; limit += 10'007) {
    const Sandbox box;
    const pid_t child = in_child([&] {
      const rlimit space{limit, limit};
      ::signal(SIGXFSZ, SIG_IGN);
      ::setrlimit(RLIMIT_FSIZE, &space);
      write_run(box, 1000);
    });
    CHECK(wait_for(child) == kMachineCannot);
    CHECK(ask(box, "SELECT status FROM runs") == "interrupted");
    CHECK(stored(box) == accepted(box));
    write_run(box, 1);
    check_whole(box);
  }
}

TEST_CASE("eight writers lose nothing, from creating the file to waiting for a long reader") {
  const Sandbox box;
  std::vector<pid_t> writers(8);
  for (pid_t& writer : writers) writer = in_child([&] { write_run(box, 100); });
  wait_until([&] { return accepted(box) > 0; });
  {
    SQLite::Database reader(box.database().string(), SQLite::OPEN_READONLY, 60'000);
    reader.exec("BEGIN; SELECT count(*) FROM samples");
    std::this_thread::sleep_for(std::chrono::seconds(6));
  }
  for (const pid_t writer : writers) CHECK(wait_for(writer) == kDone);
  CHECK(box.value("SELECT count(*) FROM runs WHERE status = 'complete'") == "8");
  CHECK(stored(box) == 800);
  check_whole(box);
}

TEST_CASE("a writer that waits says so once, and can be interrupted") {
  const Sandbox box;
  write_run(box, 1);
  store_run(box.path("other.db"), made_up_run(), {});
  for (const bool interrupt : {true, false}) {
    SQLite::Database reader(box.database().string());
    reader.exec("BEGIN; SELECT count(*) FROM samples");
    const pid_t merge = box.start({"merge", "other.db"});
    const std::string notice = "waiting for another process to let go of results/results.db\n";
    wait_until([&] { return box.errors_so_far(merge) == notice; });
    interrupt ? ::kill(merge, SIGINT) : reader.exec("COMMIT");
    const Outcome outcome = box.finish(merge);
    CHECK(outcome.status == (interrupt ? kInterrupted : kDone));
    CHECK(outcome.err == notice + (interrupt ? "interrupted\n" : ""));
    CHECK(box.value("SELECT count(*) FROM runs") == (interrupt ? "1" : "2"));
  }
}

}  // namespace
}  // namespace runner::test

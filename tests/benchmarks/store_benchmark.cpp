// Measures the database at scale: store_benchmark [MILLIONS_OF_SAMPLES [ARCHIVE_MIB]], by default 10 and
// 2048. Its files go to $TMPDIR.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <random>

#include "base/clock.h"
#include "base/error.h"
#include "base/files.h"
#include "base/process.h"
#include "store/made_up.h"
#include "store/merge.h"

namespace runner::test {
namespace {

constexpr int kCasesPerRun = 10'000;
constexpr int kSamplesPerCase = 100;
constexpr int kCasesPerShard = 100;
constexpr int kCasesPerSize = 500;

void report(std::string_view what, double seconds, const std::string& remark) {
  std::cout << text("{:<44} {:>8.3f} s  {}\n", what, seconds, remark) << std::flush;
}

std::string usage_text(const rusage& usage) {
  const auto seconds = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return text("{:.3f} s of processor, {} MiB", seconds(usage.ru_utime) + seconds(usage.ru_stime),
              usage.ru_maxrss / 1024);
}

// The median time of the whole process, and its peak memory.
void time_command(std::string_view what, const fs::path& database, std::vector<std::string> words,
                  int repeats) {
  words.insert(words.begin(), own_executable().parent_path() / "runner");
  words.insert(words.end(), {"--db", database});
  const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  std::vector<double> seconds;
  rusage usage{};
  for (int i = 0; i < repeats; ++i) {
    const Stopwatch watch;
    int status = 0;
    ::wait4(spawn(words, {{nowhere.get(), STDOUT_FILENO}}), &status, 0, &usage);
    seconds.push_back(watch.seconds());
    if (status != 0) throw MachineError(text("{} failed", what));
  }
  report(what, median_of(seconds), usage_text(usage));
}

// Gives the seconds spent in the store.
double write_batch(Database& database, RunId run, int first, int count) {
  std::vector<CaseWrite> cases;
  for (int i = first; i < first + count; ++i) {
    const int place = i % kCasesPerSize;
    CaseRecord& record = cases
                             .emplace_back(made_up_case(place, place == 0 ? "baseline" : "tuned",
                                                        50'000 + (i * 7919LL % 40'000), 32 * (1 + place % 25),
                                                        kSamplesPerCase - 1))
                             .record;
    record.size_index = i / kCasesPerSize;
    record.sizes = text(R"({{"n":{}}})", 1'000'000 + record.size_index);
    record.params = text(R"({{"ITEMS":{},"UNROLL":1}})", 1 + place / 25);
    record.declared = text(R"({{"ITEMS":{},"block":"{}"}})", 1 + place / 25, *record.block);
  }
  const Stopwatch watch;
  write_cases(database, run, cases);
  return watch.seconds();
}

void measure_history(const fs::path& folder, int runs) {
  const fs::path path = folder / "history.db";
  double seconds = 0;
  for (int i = 0; i < runs; ++i) {
    Database database(path, Database::Mode::kCreate);
    const RunId run = begin_run(database, made_up_run(), {}).id;
    for (int first = 0; first < kCasesPerRun; first += kCasesPerSize)
      seconds += write_batch(database, run, first, kCasesPerSize);
    end_run(database, run, RunStatus::kComplete);
  }
  report(text("store {} runs of a million samples", runs), seconds,
         text("{:.2f} million samples/s, {} MB", runs / seconds, fs::file_size(path) / 1'000'000));
  time_command("--help", path, {"--help"}, 11);
  time_command("list runs", path, {"list", "runs"}, 11);
  time_command("query, one case", path, {"query", "SELECT * FROM results WHERE case_id = 5000"}, 11);
  time_command("query, all of best", path, {"query", "SELECT * FROM best"}, 11);
  time_command("show", path, {"show", "last"}, 11);
  time_command("compare", path, {"compare", "1", "last"}, 11);
  time_command("merge it into a new database", folder / "copy.db", {"merge", path}, 1);

  Database database(path, Database::Mode::kWrite);
  const RunId run = begin_run(database, made_up_run(), {}).id;
  std::vector<double> commits(101);
  for (int i = 0; i < std::ssize(commits); ++i) commits[i] = write_batch(database, run, i, 1);
  report("store one case by itself", median_of(commits), "");
}

// One run, written in parts as a cluster does, then gathered and exported whole.
void measure_shards(const fs::path& folder, int shards) {
  const fs::path path = folder / "gathered.db";
  std::vector<std::string> merge = {"merge"};
  {
    Database database(path, Database::Mode::kCreate);
    const RunRecord run = begin_run(database, made_up_run(), {});
    for (int i = 0; i < shards; ++i) {
      merge.push_back(folder / text("shard-{}.db", i));
      export_database(database, run, merge.back());
      Database shard(merge.back(), Database::Mode::kWrite);
      write_batch(shard, 1, i * kCasesPerShard, kCasesPerShard);
    }
  }
  time_command(text("merge {} shards of one run", shards), path, merge, 1);
  time_command("merge them again", path, merge, 1);
  for (const std::string format : {"csv", "json", "gbench", "t4", "db"}) {
    const std::string output = format == "db" ? folder / "exported.db" : "-";
    time_command("export that run as " + format, path, {"export", "1", "--format", format, "-o", output}, 1);
  }
}

void measure_archive(const fs::path& folder, int mebibytes) {
  replace_file(folder / "input", [&](std::ostream& out) {
    std::mt19937_64 random;
    std::vector<uint64_t> block((1 << 20) / sizeof(uint64_t));
    std::ranges::generate(block, random);
    for (int i = 0; i < mebibytes; ++i) out.write(reinterpret_cast<const char*>(block.data()), 1 << 20);
  });
  const Stopwatch watch;
  RunRecord run = made_up_run();
  run.experiment_file = "/input";
  store_run(folder / "archive.db", run, {}, RunStatus::kComplete, {{"/input", folder / "input"}});
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  report(text("archive {} MiB of random bytes", mebibytes), watch.seconds(),
         text("{} MiB", usage.ru_maxrss / 1024));
  time_command("export them as files", folder / "archive.db",
               {"export", "1", "--format", "files", "-o", folder / "out"}, 1);
}

}  // namespace
}  // namespace runner::test

int main(int count, char** words) {
  using namespace runner;
  try {
    const int millions = count > 1 ? std::stoi(words[1]) : 10;
    test::measure_history(TemporaryFolder().path(), millions);
    test::measure_shards(TemporaryFolder().path(), millions * 100);
    test::measure_archive(TemporaryFolder().path(), count > 2 ? std::stoi(words[2]) : 2048);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

#include "store/made_up.h"
#include "store/tamper.h"
#include "support/support.h"

namespace runner::test {
namespace {

using Mode = Database::Mode;
using Words = std::vector<std::string>;

std::vector<Words> reading_commands() {
  return {{"show", "last"}, {"query", "SELECT 1"}, {"compare", "1", "2"}, {"export", "1"}};
}

void restore_version_1(const Sandbox& box) {
  fs::create_directories(box.database().parent_path());
  tamper(box.database(), read_file(source_folder() / "tests/store/version_1.sql"));
}

Schema with_step(std::string_view step) {
  Schema schema = current_schema();
  schema.push_back(step);
  return schema;
}

TEST_CASE("a version 1 database can be read, unpacked and added to") {
  const Sandbox box;
  restore_version_1(box);
  CHECK_CONTAINS(box.runner({"show", "old"}).out, "2.00x");
  CHECK(box.runner({"export", "1", "--format", "files", "-o", "out"}).status == 0);
  CHECK(read_file(box.path("out/sweep.yaml")) == "kernel: saxpy\n");
  CHECK(store_run(box.database(), made_up_run(), {made_up_case(0, "baseline", 20'000)}) == 2);
  CHECK_CONTAINS(box.runner({"compare", "1", "2"}).out, "1 same");

  // Fails where a released step was edited, in place of adding one.
  const Sandbox fresh;
  store_run(fresh.database(), made_up_run(), {});
  const std::string layout = "SELECT sql FROM sqlite_schema ORDER BY name";
  CHECK(box.column(layout) == fresh.column(layout));
}

TEST_CASE("a writer migrates an older database; a reader sees it migrated and leaves it") {
  const Sandbox box;
  restore_version_1(box);
  const Schema next = with_step("UPDATE run_records SET description = 'migrated'");
  const std::string before = read_file(box.database());
  for (const Mode mode : {Mode::kRead, Mode::kInspect, Mode::kWrite}) {
    CHECK(read_file(box.database()) == before);
    Database database(box.database(), mode, next);
    CHECK(find_run(database, "1").description == "migrated");
  }
  CHECK(box.value("PRAGMA user_version") == std::to_string(next.size()));
  CHECK(box.value("SELECT description FROM runs") == "migrated");
}

TEST_CASE("a migration that fails changes nothing") {
  const Sandbox box;
  restore_version_1(box);
  const std::string before = read_file(box.database());
  CHECK_THROWS_AS(Database(box.database(), Mode::kWrite, with_step("DELETE FROM sample_records; nonsense")),
                  MachineError);
  CHECK(read_file(box.database()) == before);
}

TEST_CASE("a newer or foreign file is refused and stays byte-identical") {
  const Sandbox box;
  store_run(box.path("good.db"), made_up_run(), {});
  store_run(box.path("newer.db"), made_up_run(), {});
  tamper(box.path("newer.db"), "PRAGMA user_version = 99");
  tamper(box.path("foreign.db"), "PRAGMA journal_mode = WAL; CREATE TABLE runs (x); PRAGMA user_version = 1");
  box.write("text.db", "kernel: hotspot\n");

  std::vector<Words> commands = reading_commands();
  commands.insert(commands.end(), {{"list", "runs"}, {"merge", "good.db"}});
  for (const std::string name : {"newer.db", "foreign.db", "text.db"}) {
    const std::string before = read_file(box.path(name));
    const std::string reason = name == "newer.db" ? "is from a newer runner" : "is not a runner database";
    for (Words words : commands) {
      words.insert(words.end(), {"--db", name});
      const Outcome outcome = box.runner(words);
      CHECK(outcome.status == kBadInput);
      CHECK_CONTAINS(outcome.err, reason);
    }
    CHECK_CONTAINS(box.runner({"merge", name}).err, reason);
    CHECK_CONTAINS(box.runner({"export", "1", "--db", "good.db", "--format", "db", "-o", name}).err, reason);
    CHECK(read_file(box.path(name)) == before);
    CHECK(!fs::exists(box.path(name + "-wal")));
  }
}

TEST_CASE("a file that was cut short is called damaged") {
  const Sandbox box;
  store_run(box.database(), made_up_run(), {made_up_case(0, "a", 1000, 256, 5000)});
  fs::resize_file(box.database(), fs::file_size(box.database()) / 2);
  const Outcome outcome = box.runner({"show", "1"});
  CHECK(outcome.status == kBadInput);
  CHECK_CONTAINS(outcome.err, "is damaged");
}

TEST_CASE("reading never creates a database") {
  const Sandbox box;
  for (const Words& words : reading_commands()) {
    const Outcome outcome = box.runner(words);
    CHECK(outcome.status == kBadInput);
    CHECK_CONTAINS(outcome.err, "there is no database at results/results.db");
  }
  CHECK(box.runner({"list", "runs"}).status == kDone);
  CHECK(box.runner({"merge", "absent.db"}).status == kBadInput);
  CHECK(!fs::exists(box.path("results")));
}

TEST_CASE("a name that means something to SQLite is a plain file") {
  const Sandbox box;
  store_run(box.database(), made_up_run(), {});
  for (const char* name : {":memory:", "file:x?mode=memory"}) {
    CHECK(box.runner({"merge", box.database(), "--db", name}).status == kDone);
    CHECK(box.runner({"show", "1", "--db", name}).status == kDone);
  }
}

}  // namespace
}  // namespace runner::test

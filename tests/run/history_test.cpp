// Reruns, resumed runs and the compile cache, on the real binary.
#include <csignal>

#include "support/lab.h"

namespace runner::test {
namespace {

// A kernel file, a header, a header behind a macro, and an input file, in three folders.
void write_project(const Sandbox& box, int factor) {
  box.write("project/include/factor.h",
            text("#define HIDDEN \"offset.h\"\n#include HIDDEN\nconstexpr int kFactor = {};\n", factor));
  box.write("project/include/offset.h", "#ifndef OFFSET\n#define OFFSET 0\n#endif\n");
  box.write("project/kernel/scale.cpp", R"(#include <factor.h>
extern "C" int scale(void* const* args, void*) {
  for (long i = 0; i < *(long*)args[0]; ++i) ((int*)args[2])[i] = kFactor * ((int*)args[1])[i] + OFFSET;
  return 0;
})");
  box.write("project/kernel/kernel.yaml", R"(sizes: {n: count(x)}
buffers:
  x: {type: int32, init: {file: ../x.txt}}
  y: {type: int32, count: n, role: out}
variants:
  cpu: {device: cpu, source: scale.cpp, options: [-I../include], steps: [{call: scale, args: [n, x, y]}]}
)");
  box.write("project/x.txt", "1 2 3\n");
  box.write("project/scale.yaml", "kernel: kernel/kernel.yaml\nrepetitions: 2\nsave: {y: y.txt}\n");
}

std::string saved(const Sandbox& box, const Words& environment = {}) {
  CHECK(box.runner({"project/scale.yaml"}, environment).status == 0);
  return join(split(trim(read_file(box.path("project/y.txt"))), '\n'), " ");
}

// Six sizes. The one with n = 4 waits for as long as the file `hold` exists, and says so in `held`.
void prepare_held_run(Lab& lab, const std::string& more = "") {
  lab.variant("waits", text("while (n == 4 && access(\"hold\", F_OK) == 0) {{ fclose(fopen(\"held\", "
                            "\"w\")); usleep(10000); }} {}",
                            Lab::kRight));
  lab.save("sizes: {n: {from: 1, to: 6}}\nrepetitions: 2\n" + more);
  lab.write("hold", "");
}

pid_t start_held(const Lab& lab) {
  const pid_t runner = lab.start({"lab.yaml"});
  wait_until([&] { return fs::exists(lab.path("held")); });
  return runner;
}

}  // namespace

TEST_CASE("a changed header, option or compiler is never served from the cache") {
  const Sandbox box;
  write_project(box, 2);
  CHECK(saved(box) == "2 4 6");
  write_project(box, 3);
  CHECK(saved(box) == "3 6 9");
  box.write("project/include/offset.h", "#ifndef OFFSET\n#define OFFSET 1\n#endif\n");
  CHECK(saved(box) == "4 7 10");

  for (const int offset : {10, 20}) {
    fs::permissions(box.write("my-c++", text("#!/bin/sh\nexec g++ -DOFFSET={} \"$@\"\n", offset)),
                    fs::perms::owner_all);
    CHECK(saved(box, {"CXX=./my-c++"}) == text("{} {} {}", 3 + offset, 6 + offset, 9 + offset));
  }
  std::string kernel = read_file(box.path("project/kernel/kernel.yaml"));
  box.write("project/kernel/kernel.yaml", kernel.insert(kernel.find("-I../"), "-DOFFSET=5, "));
  CHECK(saved(box) == "8 11 14");
}

TEST_CASE("a rerun needs the database alone, and overwrites nothing") {
  const Sandbox box;
  write_project(box, 2);
  CHECK(box.runner({"project/scale.yaml", "--set", "repetitions=4", "--tag", "old"}, {"RUNNER_CACHE=cache"})
            .status == 0);
  fs::remove_all(box.path("project"));
  fs::remove_all(box.path("cache"));

  const Outcome rerun = box.runner({"rerun", "old"}, {"RUNNER_CACHE=cache"});
  CHECK(rerun.status == 0);
  CHECK_CONTAINS(rerun.out, "identical");
  CHECK_FALSE(fs::exists(box.path("project")));
  write_project(box, 5);
  CHECK(box.runner({"rerun", "last"}).status == 0);
  CHECK_FALSE(fs::exists(box.path("project/y.txt")));
  CHECK(box.column("SELECT rerun_of FROM runs ORDER BY run_id") == Words{"NULL", "1", "2"});
  CHECK(box.rows("SELECT count(*), count(DISTINCT output_hash), min(samples) FROM results") ==
        Rows{{"3", "1", "4"}});
  saved(box);
  CHECK(box.value("SELECT count(DISTINCT output_hash) FROM results") == "2");
}

TEST_CASE("a rerun of a built-in kernel uses its archived copy") {
  const Sandbox box;
  box.write("add.yaml", "kernel: vector_add\nsizes: {n: 1001}\nrepetitions: 2\n");
  CHECK(box.runner({"add.yaml", "--device", "cpu"}).status == 0);
  // The rerun's cache gets no built-in kernels, so the code can only have come from the archive.
  CHECK(box.runner({"rerun", "last"}, {"RUNNER_CACHE=cache"}).status == 0);
  CHECK_FALSE(fs::exists(box.path("cache/builtin")));
  CHECK(box.rows("SELECT sum(verified), count(DISTINCT output_hash) FROM results") == Rows{{"2", "1"}});
}

TEST_CASE("a rerun repeats the cases that a search tried") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  CHECK(lab.run("params: {p: {from: 1, to: 5000}}\nsearch: {strategy: guided, budget: 20}\nrepetitions: 2\n")
            .status == 0);
  CHECK(lab.runner({"rerun", "1"}).status == 0);
  CHECK(lab.rows("SELECT count(*), count(DISTINCT params) FROM results") == Rows{{"40", "20"}});
}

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

TEST_CASE("eight runs share one database and one compile cache") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  lab.save("sizes: {n: [1, 2, 3]}\nrepetitions: 2\n");
  std::vector<pid_t> runners(8);
  for (pid_t& runner : runners) runner = lab.start({"lab.yaml"}, {"RUNNER_CACHE=cache"});
  for (const pid_t runner : runners) CHECK(lab.finish(runner).status == 0);
  CHECK(lab.rows("SELECT count(DISTINCT run_id), sum(verified) FROM results") == Rows{{"8", "24"}});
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

TEST_CASE("profile runs one stored case under a tool") {
  Lab lab;
  lab.variant("tells", text("if (getenv(\"TOOL\")) printf(\"p is %ld\\n\", p); {}", Lab::kRight));
  lab.run("params: {p: [5, 6]}\nrepetitions: 1\n");
  const Outcome outcome = lab.runner({"profile", "2", "--", "env", "-u", "OTHER", "TOOL=1"});
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "p is 6\n");
  CHECK(lab.value("SELECT count(*) FROM runs") == "1");
}

}  // namespace runner::test

// What a run is made from, in the compile cache and in the archive, on the real binary.
#include "base/process.h"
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

// The project, with `source` in front of the kernel's and further `options`.
void write_project_with(const Sandbox& box, const std::string& source, const std::string& options) {
  write_project(box, 1);
  box.write("project/kernel/scale.cpp", source + "\n" + read_file(box.path("project/kernel/scale.cpp")));
  std::string kernel = read_file(box.path("project/kernel/kernel.yaml"));
  box.write("project/kernel/kernel.yaml", kernel.insert(kernel.find("-I../"), options));
}

void check_same_outputs(const Sandbox& box, const std::string& run) {
  const Outcome rerun = box.runner({"rerun", run});
  CHECK_MESSAGE(rerun.status == 0, rerun.out, rerun.err);
  CHECK_CONTAINS(rerun.out, "1 of 1 output bit-identical");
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

TEST_CASE("a library of the user's is linked afresh when it changes, and a rerun uses the old one") {
  for (const char* build : {"g++ -c -fPIC a.cpp && ar r liboffset.a a.o",
                            "g++ -shared -fPIC a.cpp -Wl,-soname,liboffset.so.1 -o liboffset.so.1 && ln -sf "
                            "liboffset.so.1 liboffset.so"}) {
    const Sandbox box;
    write_project_with(box, "int offset();\n#define OFFSET offset()", "-L../lib, -loffset, ");
    for (const int offset : {10, 20}) {
      box.write("project/lib/a.cpp", text("int offset() {{ return {}; }}\n", offset));
      REQUIRE(run_program({"env", "-C", box.path("project/lib"), "sh", "-c", build}).status == 0);
      CHECK(saved(box) == text("{} {} {}", 1 + offset, 2 + offset, 3 + offset));
    }
    fs::remove_all(box.path("project"));
    check_same_outputs(box, "1");
  }
}

TEST_CASE("a rerun finds the system's headers where an option says they are") {
  const Sandbox box;
  write_project_with(box, "#include <version.h>\n#define OFFSET LINUX_VERSION_CODE",
                     "-I/usr/include/linux, ");
  saved(box);
  check_same_outputs(box, "1");
}

TEST_CASE("a rerun never runs a later state of a header that is included by its absolute path") {
  const Sandbox box;
  const fs::path header = box.write("elsewhere/offset.h", "#define OFFSET 1\n");
  write_project_with(box, text("#include \"{}\"", header.string()), "");
  saved(box);
  check_same_outputs(box, "1");
  box.write("elsewhere/offset.h", "#define OFFSET 2\n");
  for (const Words& words : {Words{"rerun", "1"}, {"profile", "1", "--", "env"}}) {
    const Outcome refused = box.runner(words);
    CHECK(refused.status == kMachineCannot);
    CHECK_CONTAINS(refused.err, "offset.h has changed since it was archived");
  }
  CHECK(box.value("SELECT count(*) FROM runs") == "2");
}

TEST_CASE("a submitted run has the header that a macro names") {
  const Sandbox box;
  write_project(box, 2);
  CHECK(box.runner({"submit", "project/scale.yaml", "--prepare"}).status == 0);
  fs::remove_all(box.path("project/include"));
  CHECK(box.runner({"shard", "1", "0"}).status == 0);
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

// The kernel language at work on the CPU.
#include "support/lab.h"

namespace runner::test {
namespace {

constexpr const char* kSource = R"(
static long set_ups = 0;
extern "C" int twice(void* const* args, void*) {
  for (long i = 0; i < 4; ++i) ((int*)args[0])[i] *= 2;
  return 0;
}
extern "C" int add(void* const* args, void*) {
  for (long i = 0; i < 4; ++i) ((int*)args[1])[i] = ((int*)args[0])[i] + *(long*)args[2];
  return 0;
}
extern "C" int set_up(void* const* args, void*) {
  ++set_ups;
  for (long i = 0; i < 4; ++i) ((int*)args[0])[i] = *(long*)args[1];
  return 0;
}
extern "C" int use_table(void* const* args, void*) {
  for (long i = 0; i < 4; ++i) ((int*)args[0])[i] += ((int*)args[1])[i] - *(long*)args[2];
  return set_ups != 1;
}
extern "C" int fail(void* const*, void*) { return 1; }
extern "C" int squares(void* const* args, void*) {
  for (long i = 0; i < *(long*)args[1]; ++i) ((int*)args[0])[i] = i * i;
  return 0;
}
)";

// Runs one variant on `a`, which starts as 0 1 2 3, and gives the run's outcome with `a` as its output.
Outcome run_steps(const Sandbox& box, const std::string& variant, const std::string& more = "") {
  box.write("steps.cpp", kSource);
  box.write("steps.yaml", text(R"(repetitions: 200
save: {{a: a.txt}}
{}
kernel:
  buffers:
    a: {{type: int32, count: 4, init: iota, role: inout}}
    b: {{type: int32, count: 4, role: scratch}}
  variants:
    only: {{device: cpu, source: steps.cpp, {}}}
)",
                               more, variant));
  fs::remove(box.path("a.txt"));
  Outcome outcome = box.runner({"steps.yaml"});
  outcome.out =
      fs::exists(box.path("a.txt")) ? join(split(trim(read_file(box.path("a.txt"))), '\n'), " ") : "";
  return outcome;
}

}  // namespace

TEST_CASE("every sample starts from the same data") {
  CHECK(run_steps(Sandbox(), "steps: [{call: twice, args: [a]}]").out == "0 2 4 6");
}

TEST_CASE("swap holds after its loop, and the output follows the name") {
  const Sandbox box;
  for (const auto& [passes, sums] :
       {std::pair{0, "0 1 2 3"}, {1, "10 11 12 13"}, {2, "20 21 22 23"}, {7, "70 71 72 73"}}) {
    CHECK(run_steps(
              box,
              text("steps: [{{repeat: {}, swap: [a, b], steps: [{{call: add, args: [a, b, 10]}}]}}]", passes))
              .out == sums);
  }
  CHECK(run_steps(box, "steps: [{repeat: 5, index: i, swap: [a, b], steps: [{call: add, args: [a, b, i]}]}]")
            .out == "10 11 12 13");
  CHECK(run_steps(box,
                  "steps: [{repeat: 3, index: i, steps: [{repeat: i, steps: [{call: twice, args: [a]}]}]}]")
            .out == "0 8 16 24");
}

TEST_CASE("copy, fill and conditions take offsets and counts") {
  CHECK(
      run_steps(Sandbox(),
                "steps: [{fill: b, value: 9}, {copy: b + 3, to: a + 1}, {fill: a + 2, value: -1, count: 1}, "
                "{if: 1 > 2, call: fail}]")
          .out == "0 9 -1 3");
}

TEST_CASE("each case sets up its own library and scratch once") {
  const Sandbox box;
  const Outcome outcome = run_steps(
      box,
      "params: {k: 0}, setup: [{call: set_up, args: [b, k]}], steps: [{call: use_table, args: [a, b, k]}]",
      "params: {k: [1, 2, 3]}");
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "0 1 2 3");
  CHECK(box.rows("SELECT count(*), count(DISTINCT output_hash) FROM results WHERE status = 'ok'") ==
        Rows{{"3", "1"}});
}

TEST_CASE("before and after run around each check, and a failed teardown fails the case") {
  const Sandbox box;
  CHECK(run_steps(box,
                  "before: [{copy: a, to: b}], steps: [{call: twice, args: [b]}], after: [{copy: b, to: a}]")
            .out == "0 2 4 6");
  CHECK(run_steps(box, "steps: [{call: twice, args: [a]}], teardown: [{call: fail}]").status == 1);
  CHECK(box.rows("SELECT status, message FROM results WHERE run_id = 2") ==
        Rows{{"fault", "in teardown: fail returned 1"}});
}

TEST_CASE("a call can make an input") {
  CHECK(run_steps(Sandbox(), "steps: [{call: twice, args: [a]}]",
                  "inputs: {a: {call: squares, source: steps.cpp}}")
            .out == "0 2 8 18");
}

TEST_CASE("mistakes in steps are refused before anything is stored") {
  const Sandbox box;
  for (const auto& [steps, problem] :
       {std::pair{"{call: twice, args: [a + 5]}", "the offset into 'a' is 5"},
        {"{fill: a, value: 2**31}", "int32 cannot hold 2147483648"},
        {"{repeat: 10**12, steps: [{call: twice, args: [a]}]}", "more than 10000000 steps"}}) {
    const Outcome outcome = run_steps(box, text("steps: [{}]", steps));
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.err, problem);
    CHECK_CONTAINS(outcome.err, "steps.yaml:9:");
  }
  CHECK_FALSE(fs::exists(box.database()));
}

TEST_CASE("save tells sizes apart and never overwrites an input") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  CHECK_CONTAINS(lab.run("sizes: {n: [2, 3]}\nsave: {y: y.raw}\n").err,
                 "more than one output would be saved as");
  CHECK(lab.run("sizes: {n: [2, 3]}\nrepetitions: 1\nsave: {y: \"y-{n}.raw\"}\n").status == 0);
  CHECK(fs::file_size(lab.path("y-3.raw")) == 12);
  CHECK_CONTAINS(lab.run("sizes: {n: 3}\ninputs: {x: y-3.raw}\nsave: {y: y-3.raw}\n").err,
                 "saving would overwrite");
}

}  // namespace runner::test

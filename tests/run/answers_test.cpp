// No wrong answer or crash gets through, and none disturbs the other cases.
#include "support/lab.h"

namespace runner::test {

TEST_CASE("a run stores every sample of a verified case") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  const Outcome outcome = lab.run("repetitions: 25\nwarmup: 2\n");
  CHECK(outcome.status == 0);
  CHECK_CONTAINS(outcome.out, "same");
  CHECK_FALSE((outcome.out + outcome.err).contains("\033"));
  CHECK(lab.rows("SELECT status, verified, samples, timer, device, sizes FROM results") ==
        Rows{{"ok", "1", "25", "host", "cpu", R"({"n":1000,"scale":1})"}});
  CHECK(lab.rows("SELECT warmup, count(*), count(DISTINCT round) FROM samples GROUP BY 1") ==
        Rows{{"0", "25", "10"}, {"1", "2", "1"}});
  CHECK(lab.value("SELECT time_ns / 1e3 FROM samples WHERE NOT warmup ORDER BY 1 LIMIT 1 OFFSET 12") ==
        lab.of("same", "median_us"));
  CHECK(lab.of("same",
               "ci_low_us < median_us AND median_us < ci_high_us AND abs(gb_per_s * median_us - 8) < 1e-9") ==
        "1");
  CHECK(lab.value("SELECT status FROM runs") == "complete");
}

TEST_CASE("wrong answers are named, and the right variant between them stays ok") {
  Lab lab;
  lab.variant("first", Lab::kRight);
  lab.variant("nothing", "");
  lab.variant("part", "for (long i = 0; i < n - 3; ++i) y[i] = 2 * x[i];");
  lab.variant("off", std::string(Lab::kRight) + "y[17] = 5;");
  lab.variant("input", std::string(Lab::kRight) + "x[5] = 0;");
  lab.variant("past", std::string(Lab::kRight) + "y[n] = 1;");
  lab.variant("before", std::string(Lab::kRight) + "y[-1] *= 2;");
  lab.variant("tires", text("if (calls < 3) {}", Lab::kRight));
  lab.variant("last", Lab::kRight);
  CHECK(lab.run("repetitions: 5\n").status == 1);

  CHECK(lab.column("SELECT variant FROM results WHERE status = 'ok' AND verified") == Words{"first", "last"});
  CHECK(lab.value(
            "SELECT count(*) FROM results WHERE status = 'wrong' AND median_us IS NULL AND NOT verified") ==
        "7");
  CHECK_CONTAINS(lab.of("nothing", "message"), "(never written), expected ");
  CHECK_CONTAINS(lab.of("nothing", "message"), "1000 of 1000 elements are wrong");
  CHECK(lab.of("part", "message").starts_with("y[997] is "));
  CHECK_CONTAINS(lab.of("part", "message"), "3 of 1000");
  CHECK(lab.of("off", "message").starts_with("y[17] is 5, expected "));
  CHECK_CONTAINS(lab.of("input", "message"), "changed the input 'x'");
  CHECK(lab.of("past", "message") == "wrote past the end of 'y'");
  CHECK(lab.of("before", "message") == "wrote before the start of 'y'");
}

TEST_CASE("a case that crashes, exits, throws or prints does not disturb the run") {
  Lab lab;
  lab.variant("first", Lab::kRight);
  lab.variant("null_write", "*(volatile int*)0 = 1;");
  lab.variant("exits", "exit(0);");
  lab.variant("aborts", "abort();");
  lab.variant("throws", "throw 1;");
  lab.variant("refuses", "return 7;");
  lab.variant("crashes_later", text("if (calls == 4) abort(); {}", Lab::kRight));
  lab.variant("prints", text("puts(\"chatter\"); getchar(); {}", Lab::kRight));
  const Outcome outcome = lab.run("repetitions: 5\n");
  CHECK(outcome.status == 1);
  CHECK(lab.column("SELECT status FROM results ORDER BY case_id") ==
        Words{"ok", "fault", "fault", "fault", "fault", "fault", "fault", "ok"});
  CHECK(lab.of("exits", "message") == "the process exited with status 0");
  CHECK(lab.of("refuses", "message") == "refuses returned 7");
  CHECK_FALSE(outcome.out.contains("chatter"));
  CHECK_CONTAINS(outcome.err, "chatter");
  CHECK(lab.value("SELECT min(samples) >= 5 FROM results WHERE status = 'ok'") == "1");
}

TEST_CASE("a case that does not end is a timeout, and leaves no process") {
  Lab lab;
  lab.variant("hangs", "fork(); sleep(600);");
  lab.variant("after", Lab::kRight);
  CHECK(lab.run("repetitions: 2\ntimeout: 2s\n").status == 1);
  CHECK(lab.column("SELECT status FROM results ORDER BY case_id") == Words{"timeout", "ok"});
  wait_until([&] { return !lab.has_processes(); });
}

TEST_CASE("a compile that does not end is a timeout, and leaves no process") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  lab.save("timeout: 1s\n");
  fs::permissions(lab.write("slow-c++", "#!/bin/sh\n[ \"$1\" = --version ] || sleep 600\n"),
                  fs::perms::owner_all);
  CHECK(lab.runner({"lab.yaml"}, {"CXX=./slow-c++"}).status == 1);
  CHECK(lab.of("same", "status") == "timeout");
  wait_until([&] { return !lab.has_processes(); });
}

TEST_CASE("a source that does not compile is a compile_error with the compiler's words") {
  Lab lab;
  lab.variant("broken", "no_such_name = 1;");
  CHECK(lab.run().status == 1);
  CHECK(lab.of("broken", "status") == "compile_error");
  CHECK_CONTAINS(lab.of("broken", "message"), "no_such_name");
  CHECK(lab.runner({"check", "lab.yaml"}).status == 1);
}

TEST_CASE("zeros do not pass for a tiny reference, and a tolerance that lets them is refused") {
  Lab lab;
  lab.variant("zeros", "for (long i = 0; i < n; ++i) y[i] = 0;");
  const Outcome refused = lab.run("sizes: {scale: 1e-6}\n", "tolerance: {abs: 1e-3}");
  CHECK(refused.status == 2);
  CHECK_CONTAINS(refused.err, "all zeros would pass for 'y'");
  CHECK_FALSE(fs::exists(lab.database()));

  CHECK(lab.run("sizes: {scale: 1e-6}\n").status == 1);
  CHECK(lab.of("zeros", "status") == "wrong");
}

TEST_CASE("a tolerance may lean on a buffer's elements") {
  Lab lab;
  lab.variant("near", "for (long i = 0; i < n; ++i) y[i] = 2.001f * x[i];");
  CHECK(lab.run("repetitions: 1\n", "tolerance: {abs: 2e-3 * x}").status == 0);
  CHECK(lab.run("repetitions: 1\n", "tolerance: {abs: 5e-4 * x}").status == 1);
  CHECK(lab.run("repetitions: 1\n", "tolerance: {abs: 2e-3 * sqrt(x * y / 2)}").status == 0);
  CHECK(lab.run("repetitions: 1\n", "tolerance: {abs: 5e-4 * sqrt(x * y / 2)}").status == 1);
}

TEST_CASE("a reference that is not finite is an error") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  const Outcome outcome = lab.run("inputs: {x: 3e38}\n");
  CHECK(outcome.status == 2);
  CHECK_CONTAINS(outcome.err, "the reference for 'y' is not finite in 1000 of 1000 elements");
}

TEST_CASE("a case that is the reference is not verified, unless a file says what to expect") {
  const Lab lab;
  const Outcome outcome = lab.run("variants: [good]\nrepetitions: 1\n");
  CHECK(outcome.status == 0);
  CHECK(lab.of("good", "verified") == "0");
  CHECK_CONTAINS(outcome.out, "compared only with itself");

  lab.write("x.txt", "1 2 3\n");
  lab.write("y.txt", "2 4 6\n");
  const std::string from_files =
      "variants: [good]\nrepetitions: 1\nsizes: {n: count(x)}\ninputs: {x: x.txt}\nexpect: {y: y.txt}\n";
  CHECK(lab.run(from_files).status == 0);
  CHECK(lab.of("good", "verified") == "1");
  lab.write("y.txt", "2 4 7\n");
  CHECK(lab.run(from_files).status == 1);
  CHECK(lab.of("good", "message") == "y[2] is 6, expected 7; 1 of 3 elements are wrong");
}

TEST_CASE("buffers beyond the device's memory are skipped, and a run in which nothing ran fails") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  CHECK(lab.run("sizes: {n: 2**44}\n").status == 3);
  CHECK(lab.of("same", "status") == "skipped");
  CHECK_CONTAINS(lab.of("same", "message"), "the limit is the device's memory");
  CHECK(lab.run("sizes: {n: [2**44, 8]}\nrepetitions: 1\n").status == 0);
}

}  // namespace runner::test

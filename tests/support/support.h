#pragma once

#include <doctest/doctest.h>
#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace runner::test {

// $RUNNER_SOURCE_DIR, or where the tests were built.
fs::path source_folder();

// The runner beside the test's own executable.
fs::path runner_binary();

// The compile cache that all tests share.
fs::path cache_of_tests();

// Others' data: $RUNNER_TEST_DATA, or ../shared/data beside the project. It may be absent.
fs::path data_folder();

// Says that the current test cannot run here. Return from the test after it.
void skip(const std::string& reason);

// The report of the InputError that `action` throws; fails the test where it throws none.
std::string refusal(const std::function<void()>& action);

struct Outcome {
  int status = 0;
  std::string out, err;
};

using Rows = std::vector<std::vector<std::string>>;

// A folder in which the real binary runs, as a user would run it.
class Sandbox {
 public:
  fs::path path(const std::string& name = "") const { return folder_.path() / name; }
  fs::path database() const { return path("results/results.db"); }
  fs::path write(const std::string& name, std::string_view content) const;

  // `environment` are arguments of env: settings such as "CXX=g++", then any program to run under.
  Outcome runner(const std::vector<std::string>& words,
                 const std::vector<std::string>& environment = {}) const;
  pid_t start(const std::vector<std::string>& words, const std::vector<std::string>& environment = {}) const;
  Outcome finish(pid_t started) const;
  std::string errors_so_far(pid_t started) const;

  // Reads the database with plain SQLite. NULL is "NULL".
  Rows rows(const std::string& sql) const;
  std::vector<std::string> column(const std::string& sql) const;
  std::string value(const std::string& sql) const;

 private:
  TemporaryFolder folder_;
};

// Polls for up to a minute; fails the test where the condition never holds.
void wait_until(const std::function<bool()>& condition);

}  // namespace runner::test

#define CHECK_CONTAINS(whole, part)                                                             \
  do {                                                                                          \
    const std::string whole_text{std::string_view(whole)};                                      \
    const std::string part_text{std::string_view(part)};                                        \
    CHECK_MESSAGE(whole_text.contains(part_text), "'", part_text, "' is not in: ", whole_text); \
  } while (false)

#include "support/support.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

#include "base/process.h"

namespace runner::test {
namespace {

fs::path from_environment(const char* variable, const fs::path& fallback) {
  const char* value = std::getenv(variable);
  return value != nullptr ? fs::absolute(value) : fallback;
}

}  // namespace

fs::path source_folder() { return from_environment("RUNNER_SOURCE_DIR", RUNNER_SOURCE_DIR); }
fs::path runner_binary() { return own_executable().parent_path() / "runner"; }
fs::path cache_of_tests() { return runner_binary().parent_path().parent_path() / "test-cache"; }
fs::path data_folder() {
  return from_environment("RUNNER_TEST_DATA", source_folder().parent_path() / "shared/data");
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  FAIL("the input was accepted");
  return {};
}

fs::path Sandbox::write(const std::string& name, std::string_view content) const {
  replace_file(path(name), content);
  return path(name);
}

Outcome Sandbox::runner(const std::vector<std::string>& words,
                        const std::vector<std::string>& environment) const {
  return finish(start(words, environment));
}

pid_t Sandbox::start(const std::vector<std::string>& words,
                     const std::vector<std::string>& environment) const {
  std::vector<std::string> command = {"env", "-C", path(), "RUNNER_CACHE=" + cache_of_tests().string()};
  command.append_range(environment);
  command.push_back(runner_binary());
  command.append_range(words);

  const Descriptor out(::creat(path(".out").c_str(), 0600));
  const Descriptor err(::creat(path(".err").c_str(), 0600));
  const pid_t child = spawn(command, {{out.get(), STDOUT_FILENO}, {err.get(), STDERR_FILENO}});
  for (const char* stream : {"out", "err"})
    fs::rename(path(text(".{}", stream)), path(text(".{}-{}", stream, child)));
  return child;
}

Outcome Sandbox::finish(pid_t started) const {
  const int status = wait_for(started);
  return {status, read_file(path(text(".out-{}", started))), errors_so_far(started)};
}

std::string Sandbox::errors_so_far(pid_t started) const { return read_file(path(text(".err-{}", started))); }

Rows Sandbox::rows(const std::string& sql) const {
  const SQLite::Database connection(database().string(), SQLite::OPEN_READWRITE, 60'000);
  SQLite::Statement statement(connection, sql);
  Rows found;
  while (statement.executeStep()) {
    std::vector<std::string>& row = found.emplace_back();
    for (int i = 0; i < statement.getColumnCount(); ++i)
      row.emplace_back(statement.getColumn(i).getText("NULL"));
  }
  return found;
}

std::vector<std::string> Sandbox::column(const std::string& sql) const {
  std::vector<std::string> values;
  for (const auto& row : rows(sql)) values.push_back(row.at(0));
  return values;
}

std::string Sandbox::value(const std::string& sql) const {
  const std::vector<std::string> values = column(sql);
  REQUIRE_MESSAGE(values.size() == 1, sql);
  return values[0];
}

void wait_until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) FAIL("waited a minute in vain");
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace runner::test

#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>
#include <iostream>

#include "support/support.h"
#include "worker/channel.h"
#include "worker/worker.h"

namespace runner::test {
namespace {

int& skipped_tests() {
  static int count = 0;
  return count;
}

}  // namespace

void skip(const std::string& reason) {
  ++skipped_tests();
  std::cout << "SKIPPED " << doctest::getContextOptions()->currentTest->m_name << ": " << reason << '\n';
}

}  // namespace runner::test

int main(int count, char** words) {
  constexpr int kAllSkipped = 77;  // CTest shows the executable as skipped
  // Workers start from the running executable.
  if (count == 2 && std::string_view(words[1]) == runner::kWorkerFlag) runner::serve();
  ::setenv("RC_PARAMS", "seed=1 max_success=200", 0);
  doctest::Context context(count, words);
  context.setAsDefaultForAssertsOutOfTestCases();  // keeps the counts readable after the run
  const int status = context.run();
  const bool ran_nothing = runner::test::skipped_tests() > 0 && doctest::detail::g_cs->numAsserts == 0;
  return status == 0 && ran_nothing ? kAllSkipped : status;
}

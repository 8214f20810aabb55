#include <charconv>
#include <cmath>
#include <iostream>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "report/comparison.h"
#include "store/store.h"

namespace runner::cli {
namespace {

auto formats() {
  return std::map<std::string, decltype(&print_comparison)>{
      {"table", print_comparison}, {"markdown", print_comparison_markdown}, {"json", print_comparison_json}};
}

// "5%" or "0.05". A bare 5 is refused: read as 500% it would let every regression through.
double share(const Arguments& arguments, const std::string& name) {
  const std::string& typed = arguments.one(name);
  const bool percent = typed.ends_with('%');
  const char* last = typed.data() + typed.size() - (percent ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(typed.data(), last, value);
  if (error != std::errc() || end != last || !std::isfinite(value) || value < 0 || (!percent && value >= 1)) {
    throw InputError(text("{} must be a percentage or a fraction below 1, not '{}'", name, typed),
                     "write 5% or 0.05");
  }
  return percent ? value / 100 : value;
}

int compare(const Arguments& arguments) {
  CompareOptions options;
  if (arguments.has("--threshold")) options.threshold = share(arguments, "--threshold");
  if (arguments.has("--spread")) options.spread = share(arguments, "--spread");
  Database database(arguments.one("--db"), Database::Mode::kRead);
  const RunRecord before = find_run(database, arguments.one("A"));
  const RunRecord after = find_run(database, arguments.one("B"));
  const std::vector<CaseRecord> before_cases = read_cases(database, before.id);
  const std::vector<CaseRecord> after_cases = read_cases(database, after.id);

  const Comparison comparison = compare_runs({before, before_cases}, {after, after_cases}, options);
  require_common_cases(comparison);
  formats().at(arguments.one("--format"))(std::cout, comparison,
                                          arguments.has("--all") ? Detail::kAll : Detail::kBrief);
  std::cout.flush();
  if (has_regression(comparison)) return kFailed;
  require_comparable_cases(comparison);
  return kDone;
}

}  // namespace

Command compare_command() {
  return {"compare",
          "Says which cases got faster or slower from run A to run B; exits with 1 on a regression",
          {{"A", "The earlier run: a number, a tag or last", Option::Kind::kRequired},
           {"B", "The later run", Option::Kind::kRequired},
           {"--threshold", "The least change that counts, as 5% or 0.05; by default 2%"},
           {"--spread",
            "How much a median varies between processes; by default 0.5% or more on a GPU, 5% on a CPU"},
           {"--format", "How to print it", Option::Kind::kValue, "table", keys_of(formats())},
           {"--all", "Every case of a long comparison", Option::Kind::kFlag}},
          compare};
}

}  // namespace runner::cli

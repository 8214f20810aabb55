#include "cli/command.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>

#include "base/embedded.h"
#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"

namespace runner::cli {
namespace {

using Kind = Option::Kind;

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  options.push_back({"--db", "The results database", Kind::kValue, "results/results.db"});
  options.push_back({"-v,--verbose", "Log more, and where the time went", Kind::kFlag});
  return options;
}

void declare(CLI::App& parser, const Option& option) {
  if (option.kind == Kind::kFlag) {
    parser.add_flag(option.names)->description(option.help);
    return;
  }
  CLI::Option* declared =
      parser.add_option(option.names)->description(option.help)->default_str(option.fallback);
  declared->required(option.kind == Kind::kRequired || option.kind == Kind::kSome);
  if (option.kind == Kind::kValues || option.kind == Kind::kSome) {
    declared->take_all();
    if (declared->get_positional()) declared->expected(1, -1)->allow_extra_args();
  }
  if (!option.choices.empty()) declared->check(CLI::IsMember(option.choices));
}

Arguments arguments_of(const CLI::App& parser, const Command& command) {
  Arguments arguments;
  for (const Option& option : options_of(command)) {
    const std::string name = split(option.names, ',').back();
    std::vector<std::string>& values = arguments.given[name] = parser.get_option(name)->results();
    if (values.empty() && !option.fallback.empty()) values.push_back(option.fallback);
  }
  return arguments;
}

void imply_run(const std::vector<Command>& commands, std::vector<std::string>& words) {
  if (words.empty()) words.emplace_back("--help");
  const std::string& first = words.front();
  if (first == "-h" || first == "--help" || first == "--version") return;
  if (named(commands, first) != nullptr) return;
  if (first.find_first_of("-./") == std::string::npos && !fs::exists(first)) {
    throw InputError(text("'{}' is neither a command nor a file", first), suggest(first, names_of(commands)));
  }
  words.insert(words.begin(), "run");
}

}  // namespace

long long Arguments::integer(const std::string& name, long long least, long long most) const {
  long long value = 0;
  const std::string& typed = one(name);
  const auto [end, error] = std::from_chars(typed.data(), typed.data() + typed.size(), value);
  if (error != std::errc() || end != typed.data() + typed.size() || value < least || value > most) {
    throw InputError(text("{} must be a whole number from {} to {}, not '{}'", name, least, most, typed));
  }
  return value;
}

double Arguments::real(const std::string& name) const {
  double value = 0;
  if (!CLI::detail::lexical_cast(one(name), value) || !std::isfinite(value)) {
    throw InputError(text("{} must be a number, not '{}'", name, one(name)));
  }
  return value;
}

int dispatch(const std::vector<Command>& commands, std::vector<std::string> words) {
  CLI::App app(
      "Runs, verifies and times CUDA kernels from YAML, into SQLite.\n"
      "`runner FILE...` is short for `runner run FILE...`.",
      "runner");
  const BuildFacts build = build_facts();
  app.set_version_flag("--version", std::string(trim(text("runner {} {}", build.version, build.commit))));
  app.require_subcommand(1);
  for (const Command& command : commands) {
    CLI::App* parser = app.add_subcommand(command.name, command.summary);
    for (const Option& option : options_of(command)) declare(*parser, option);
  }

  imply_run(commands, words);
  std::ranges::reverse(words);  // as CLI11 wants them
  try {
    app.parse(words);
  } catch (const CLI::Success& success) {
    return app.exit(success);
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what(), "see runner --help, or runner COMMAND --help");
  }

  const CLI::App& chosen = *app.get_subcommands().front();
  const Command& command = *named(commands, chosen.get_name());
  const Arguments arguments = arguments_of(chosen, command);
  log::set_verbose(arguments.has("--verbose"));
  return command.run(arguments);
}

}  // namespace runner::cli

// Commands are described as data, so that one source alone pays for compiling the option parser.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace runner::cli {

struct Option {
  enum class Kind {
    kValue,     // at most one
    kRequired,  // exactly one
    kValues,    // any number
    kSome,      // one or more
    kFlag,
  };

  std::string names;  // "-o,--output", or "FILE" for a positional argument
  std::string help;
  Kind kind = Kind::kValue;
  std::string fallback;
  std::vector<std::string> choices;
};

// What was typed, by each option's last name: "--output", "FILE". Every command has "--db".
struct Arguments {
  std::map<std::string, std::vector<std::string>> given;

  const std::vector<std::string>& all(const std::string& name) const { return given.at(name); }
  bool has(const std::string& name) const { return !all(name).empty(); }
  const std::string& one(const std::string& name) const { return all(name).at(0); }
  std::optional<std::string> maybe(const std::string& name) const {
    return has(name) ? std::optional(one(name)) : std::nullopt;
  }
  // Both throw InputError on any other text.
  long long integer(const std::string& name, long long least, long long most) const;
  double real(const std::string& name) const;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  int (*run)(const Arguments&) = nullptr;  // gives the exit status
};

// Parses the command line and runs the command. A first word that is none of them is a file for `run`.
int dispatch(const std::vector<Command>& commands, std::vector<std::string> words);

}  // namespace runner::cli

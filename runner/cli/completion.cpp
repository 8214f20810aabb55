#include <iostream>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"

namespace runner::cli {
namespace {

// Where it offers nothing, bash completes file names. The first word may be a file too.
constexpr std::string_view kCompletionScript = R"(# Completion for runner in bash, from `runner completion`.
_runner() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} command=${{COMP_WORDS[1]}}
  local options='--db -v --verbose -h --help' words=''
  COMPREPLY=()
  [[ ' {0} ' == *" $command "* ]] || command=run
  case $command in
{1}  esac
  case "$command $previous" in
    *' --db') return ;;
{2}    *) [[ $word == -* ]] && words=$options ;;
  esac
  if ((COMP_CWORD == 1)); then
    words='{0} --help --version'
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -- "$word")
  fi
  mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _runner runner
)";

int print_completion(const Arguments&) {
  const std::vector<Command> all = commands();
  std::string by_command;
  std::string by_option;
  for (const Command& command : all) {
    std::string options;
    std::string words;
    for (const Option& option : command.options) {
      const std::string choices = join(option.choices, " ");
      if (!option.names.starts_with('-')) {
        words += choices.empty() ? "" : " " + choices;
        continue;
      }
      for (const std::string& name : split(option.names, ',')) {
        options += " " + name;
        if (option.kind != Option::Kind::kFlag)
          by_option += text("    '{} {}') words='{}' ;;\n", command.name, name, choices);
      }
    }
    by_command += text("    {}) options+='{}' words='{}' ;;\n", command.name, options, trim(words));
  }
  std::cout << text(kCompletionScript, join(names_of(all), " "), by_command, by_option);
  return kDone;
}

}  // namespace

Command completion_command() {
  return {"completion", "Prints the script that completes runner's commands in bash", {}, print_completion};
}

}  // namespace runner::cli

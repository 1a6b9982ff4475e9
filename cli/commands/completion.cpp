#include <fmt/format.h>

#include "cli/commands/command.hpp"
#include "cli/io/console.hpp"
#include "models/errors.hpp"
#include "models/scenario/catalog.hpp"
#include "reports/text.hpp"
#include "sim/text/text.hpp"

namespace locksim::cli {
namespace {

bool completes_as_file(const std::string& value_name) {
  return value_name == "FILE" || value_name == "PATH";
}

std::vector<std::string> option_spellings(const Option& option) {
  if (option.short_name.empty()) return {option.name};
  return {option.short_name, option.name};
}

/// Sets the variables of the function in bash_completion().
std::string bash_offer(const std::string& value_name, const std::vector<std::string>& choices) {
  if (completes_as_file(value_name)) return "files=1";
  return "words=" + reports::shell_word(join(choices, " "));
}

std::string bash_cases(const Command& command) {
  std::string cases;
  std::vector<std::string> options{"--help"};
  for (const Option& option : command.options) {
    options.push_back(option.name);
    if (option.value_name.empty()) continue;
    for (const std::string& spelling : option_spellings(option)) {
      cases += fmt::format("    {},{},*) {} ;;\n", command.name, spelling,
                           bash_offer(option.value_name, option.choices));
    }
  }
  cases += fmt::format("    {},*,-*) {} ;;\n", command.name, bash_offer("", options));
  return cases + fmt::format("    {},*) {} ;;\n", command.name,
                             bash_offer(command.operands.name, command.operands.choices));
}

std::string bash_completion() {
  std::vector<std::string> first_words = names_of(commands());
  first_words.insert(first_words.end(), {"--help", "--version"});
  std::string cases;
  for (const Command& command : commands()) cases += bash_cases(command);
  return fmt::format(R"(_locksim() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} command=${{COMP_WORDS[1]}} words='' files='' match
  ((COMP_CWORD > 1)) || command=''
  case "$command,${{COMP_WORDS[COMP_CWORD - 1]}},$word" in
    ,*) {} ;;
{}  esac
  COMPREPLY=()
  if [[ $files ]]; then compopt -o filenames 2>/dev/null; fi
  while IFS= read -r match; do COMPREPLY+=("$match"); done < <(
    if [[ $files ]]; then compgen -f -- "$word"; else compgen -W "$words" -- "$word"; fi)
}}
complete -F _locksim locksim
)",
                     bash_offer("", first_words), cases);
}

std::string zsh_offer(const std::string& value_name, const std::vector<std::string>& choices) {
  if (completes_as_file(value_name)) return ":" + value_name + ":_files";
  return ":" + value_name + ":" + (choices.empty() ? " " : "(" + join(choices, " ") + ")");
}

std::string zsh_completion() {
  std::string summaries;
  std::string cases;
  for (const Command& command : commands()) {
    summaries += "\n    " + reports::shell_word(command.name + ":" + command.summary);
    cases += "    " + command.name + ") _arguments --help";
    for (const Option& option : command.options) {
      const std::string value =
          option.value_name.empty() ? "" : zsh_offer(option.value_name, option.choices);
      for (const std::string& spelling : option_spellings(option)) {
        cases += " " + reports::shell_word((option.repeatable ? "*" : "") + spelling + value);
      }
    }
    if (command.operands.arity != Arity::none) {
      cases += " " + reports::shell_word(
                         "*" + zsh_offer(command.operands.name, command.operands.choices));
    }
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef locksim
_locksim() {{
  local -a summaries=({})
  if ((CURRENT == 2)); then _describe command summaries; return; fi
  shift words; ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _locksim ]]; then _locksim "$@"; else compdef _locksim locksim; fi
)",
                     summaries, cases);
}

std::string fish_offer(const std::string& value_name, const std::vector<std::string>& choices) {
  if (completes_as_file(value_name)) return " -F";
  return " -f -a " + reports::shell_word(join(choices, " "));
}

std::string fish_completion() {
  std::string script = "complete -c locksim -f\n";
  for (const Command& command : commands()) {
    script += fmt::format("complete -c locksim -n __fish_use_subcommand -a {} -d {}\n",
                          command.name, reports::shell_word(command.summary));
    const std::string start =
        fmt::format("complete -c locksim -n '__fish_seen_subcommand_from {}'", command.name);
    script += start + fish_offer(command.operands.name, command.operands.choices) + "\n";
    for (const Option& option : command.options) {
      script += fmt::format("{} -l {} -d {}", start, option.name.substr(2),
                            reports::shell_word(option.help));
      if (!option.short_name.empty()) script += " -s " + option.short_name.substr(1);
      if (!option.value_name.empty())
        script += " -r" + fish_offer(option.value_name, option.choices);
      script += "\n";
    }
  }
  return script;
}

const std::map<std::string, std::string (*)()> completion_scripts{
    {"bash", bash_completion}, {"fish", fish_completion}, {"zsh", zsh_completion}};

std::vector<std::string> completion_shells() {
  std::vector<std::string> shells;
  for (const auto& script : completion_scripts) shells.push_back(script.first);
  return shells;
}

ExitStatus run_completion(const Arguments& arguments) {
  const std::string& shell = arguments.operands.front();
  if (!completion_scripts.contains(shell)) {
    throw InputError(fmt::format("locksim: there is no completion for {}. {}", in_quotes(shell),
                                 suggestion("", completion_shells())));
  }
  print(completion_scripts.at(shell)());
  return ExitStatus::expected;
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .summary = "Print a script that lets a shell complete locksim's commands",
          .examples = {"source <(locksim completion bash)"},
          .operands = {Arity::one, "SHELL", "bash, zsh or fish", completion_shells()},
          .run = run_completion};
}

}  // namespace locksim::cli

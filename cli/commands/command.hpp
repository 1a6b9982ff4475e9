#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

// A command describes itself as plain data, from which parsing, --help and shell completion are
// made. To add one, write a file in cli/commands/ and name its function in commands.cpp.

namespace locksim::cli {

enum class ExitStatus { expected, surprise, bad_input, inconclusive, internal_fault };

struct Option {
  std::string name;        ///< "--output".
  std::string value_name;  ///< "FILE"; empty for a flag. FILE and PATH complete as file names.
  std::string help;
  bool repeatable = false;
  std::string short_name;            ///< "-o".
  std::vector<std::string> choices;  ///< Offered by completion, not enforced.
};

enum class Arity { none, optional, one, one_or_more };

struct Operands {
  Arity arity = Arity::none;
  std::string name;  ///< FILE and PATH complete as file names.
  std::string help;
  std::vector<std::string> choices;  ///< Offered by completion, not enforced.
};

/// What the user typed after the command's name.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>> options;  ///< Those given, by Option::name.

  [[nodiscard]] bool has(const std::string& option) const { return options.contains(option); }

  [[nodiscard]] std::vector<std::string> values(const std::string& option) const {
    return has(option) ? options.at(option) : std::vector<std::string>{};
  }

  [[nodiscard]] std::optional<std::string> value(const std::string& option) const {
    if (!has(option)) return std::nullopt;
    return options.at(option).back();
  }
};

struct Command {
  std::string name;
  std::string summary;                ///< One line.
  std::vector<std::string> examples;  ///< Whole command lines; at least one.
  Operands operands;
  std::vector<Option> options;
  /// An InputError that escapes is printed and gives `bad_input`.
  ExitStatus (*run)(const Arguments&) = nullptr;
};

/// Every command, in the order of --help. It is built on each start, so it must be cheap.
const std::vector<Command>& commands();

}  // namespace locksim::cli

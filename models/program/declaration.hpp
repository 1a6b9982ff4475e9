#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "models/scenario/scenario.hpp"

namespace locksim {

enum class ParameterKind { duration, range, integer, number, flag, choice, text };

struct Parameter {
  std::string name;
  ParameterKind kind = ParameterKind::duration;
  std::string help;
  std::string default_text;          ///< As `list` shows it: "30s", "ttl / 3", "none".
  std::vector<std::string> options;  ///< For a choice.
};

/// What a recipe or a workload says about itself.
struct Declaration {
  std::string help;
  std::string follows;     ///< The library and version that it models, if any.
  std::string leaves_out;  ///< What it does not model of that library.
  std::string deployment;  ///< The kind that it needs, if any: "independent", "zookeeper".
  std::vector<Parameter> parameters;
  /// Properties that apply because of this program: "fencing-order", "fifo-order", "assertions",
  /// and those that a workload defines, such as "no-oversell".
  std::vector<std::string> properties;
  Settings client_defaults;  ///< A library's own `timeout` and `resends`.
  bool has_database = false;
  bool starts_by_wall_clock = false;
  /// Every parameter that has a value: those given, then the defaults, derived ones included.
  Settings settings;
};

/// The text of a user's file that is not yet in SourceFiles, or nothing if it cannot be had.
using FileLoader = std::function<std::optional<std::string>(const std::string& name)>;

/// Runs the top level of `file`, and adds it and every file that it loads to `files`. Built-in
/// files need no loader. Given settings that it does not declare are ignored. Throws InputError.
Declaration declare(ProgramRole role, const std::string& file, const Settings& given,
                    SourceFiles& files, const FileLoader& loader);

}  // namespace locksim

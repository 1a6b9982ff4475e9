#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/scenario/scenario.hpp"

// From what a user wrote to a checked Scenario. Everything here throws InputError, with one line
// for each mistake, and may be called from any number of threads.

namespace locksim {

inline constexpr std::size_t largest_input_file = std::size_t{1}
                                                  << 20;  ///< Scenario or Lua; bytes.

struct LoadOptions {
  /// "lock.ttl=20s". A list's entry is named by its index from 0, a client group also by its name:
  /// "faults.pause.1.up_to", "clients.readers.work". With no such part, every entry is meant.
  /// The value `null` removes a field.
  std::vector<std::string> overrides;
  /// If any are named, they replace the scenario's own.
  std::vector<std::string> properties;
  /// Fields to leave out, if they are there, before the overrides apply.
  std::vector<std::string> left_out;
};

/// A field in force that holds a duration or a range.
struct TimeField {
  std::string field;
  Range value;  ///< For a duration, both ends are the same.
  bool is_range = false;
};

struct ScenarioInput;

struct LoadedScenario {
  Scenario scenario;
  /// The values that bear on this deployment's verdicts.
  std::vector<Assumption> assumptions;
  std::vector<std::string> defaults;  ///< The fields that were not given.
  std::vector<TimeField> time_fields;
  /// For each of scenario.faults: "faults.pause", or "faults.pause.1" for an entry of a list.
  std::vector<std::string> fault_paths;
  /// Every kind of fault that could strike here, and those of them that are not listed.
  std::vector<std::string> applicable_faults;
  std::vector<std::string> faults_not_tried;
  /// The properties that are checked when a scenario names none.
  std::vector<std::string> applicable_properties;
  /// The user's files that were read: the scenario, then Lua files.
  std::vector<std::filesystem::path> files_read;

  std::shared_ptr<const ScenarioInput> input;
  std::shared_ptr<const nlohmann::ordered_json> resolved;  ///< Every field, without "files".

  /// Every field, with the Lua sources under "files": what load_saved_scenario takes.
  [[nodiscard]] nlohmann::ordered_json saved() const;

  // Variants. Defaults that derive from a changed field follow it.
  [[nodiscard]] LoadedScenario with(const std::vector<std::string>& overrides) const;
  /// Adds the fault if it is not listed. Each setting is such as "up_to=5s".
  [[nodiscard]] LoadedScenario with_fault(std::string_view name,
                                          const std::vector<std::string>& settings = {}) const;
  /// The field need not be there.
  [[nodiscard]] LoadedScenario without_field(std::string_view field) const;
  [[nodiscard]] LoadedScenario without_fault(std::string_view name) const;
  [[nodiscard]] LoadedScenario without_faults() const;
};

/// The whole file. Throws InputError if it cannot be read or is past the size limit.
std::string read_input_file(const std::filesystem::path& path);

LoadedScenario load_scenario_file(const std::filesystem::path& path,
                                  const LoadOptions& options = {});

/// `origin` stands for the file in messages, and its stem is the default name. A user's Lua files
/// are read relative to `folder`; without one, only built-in programs can be used.
LoadedScenario load_scenario_text(std::string_view text, const std::string& origin,
                                  const LoadOptions& options = {},
                                  const std::optional<std::filesystem::path>& folder = {});

/// The same, for a scenario whose Lua files are in memory, by their paths from the scenario.
LoadedScenario load_scenario_text(std::string_view text, const std::string& origin,
                                  const LoadOptions& options, SourceFiles files);

/// From the `scenario` member of a result. It uses the Lua sources stored there and reads no file.
/// Every field is given there, so none counts as a default.
LoadedScenario load_saved_scenario(const nlohmann::ordered_json& saved, const std::string& origin,
                                   const LoadOptions& options = {});

}  // namespace locksim

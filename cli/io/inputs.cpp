#include "cli/io/inputs.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "cli/io/files.hpp"
#include "models/errors.hpp"
#include "reports/json/json.hpp"
#include "sim/text/text.hpp"

namespace locksim::cli {
namespace {

namespace fs = std::filesystem;

/// Results and the schema are often saved beside scenarios. No scenario can begin as they do.
bool written_by_locksim(const fs::path& file) {
  std::ifstream stream(file);
  std::string start;
  for (char letter = 0; start.size() < 64 && stream >> letter;) start += letter;
  return (start.starts_with(R"({"format":)") &&
          start.find(R"(,"locksim":)") != std::string::npos) ||
         (start.starts_with(R"({"$schema":)") &&
          start.find("//json-schema.org/") != std::string::npos);
}

analysis::ScenarioRun unreadable(const std::string& path, const std::string& error) {
  return {.name = fs::path(path).stem().string(), .file = path, .error = error};
}

analysis::ScenarioRun load(const std::string& path, const LoadOptions& options) {
  try {
    LoadedScenario loaded = path == "-" ? load_scenario_text(read_whole(path, largest_input_file),
                                                             "stdin", options, fs::path("."))
                                        : load_scenario_file(path, options);
    std::string name = loaded.scenario.name;
    return {.name = std::move(name), .file = path, .loaded = std::move(loaded)};
  } catch (const InputError& error) {
    return unreadable(path, error.what());
  }
}

void load_folder(const fs::path& folder, const LoadOptions& options,
                 std::vector<analysis::ScenarioRun>& scenarios) {
  std::error_code error;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
  if (error) {
    scenarios.push_back(unreadable(folder, folder.string() + ": cannot read: " + error.message()));
  }
  std::ranges::sort(entries, {}, [](const auto& entry) { return entry.path().native(); });
  for (const fs::directory_entry& entry : entries) {
    const fs::path& path = entry.path();
    if (path.filename().string().starts_with('.') || entry.is_other(error)) continue;
    if (entry.is_directory(error)) {
      // Links to folders can form a loop.
      if (!entry.is_symlink(error)) load_folder(path, options, scenarios);
    } else if (lowered(path.extension().string()) == ".json" && !written_by_locksim(path)) {
      scenarios.push_back(load(path, options));
    }
  }
}

}  // namespace

std::vector<analysis::ScenarioRun> load_scenarios(const std::vector<std::string>& paths,
                                                  const LoadOptions& options) {
  std::vector<analysis::ScenarioRun> scenarios;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
      scenarios.push_back(load(path, options));
      continue;
    }
    const std::size_t before = scenarios.size();
    load_folder(path, options, scenarios);
    if (scenarios.size() == before) {
      scenarios.push_back(unreadable(
          path, path + ": no scenario (*.json) in this folder. `locksim init` writes one."));
    }
  }
  return scenarios;
}

reports::Document load_result(const std::string& path) {
  constexpr std::size_t largest_result = std::size_t{64} << 20;
  return reports::parse_result(read_whole(path, largest_result), path);
}

}  // namespace locksim::cli

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "cli/commands/builtin_scenarios.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/console.hpp"
#include "models/errors.hpp"
#include "models/loader/load.hpp"
#include "models/loader/starter.hpp"
#include "models/scenario/catalog.hpp"
#include "reports/text.hpp"
#include "sim/text/text.hpp"

namespace locksim::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* usual_recipe = "set-nx-px";
constexpr const char* usual_workload = "exclusive";

struct Starter {
  fs::path path;
  std::string scenario;
  SourceFiles programs;  ///< By their paths from the scenario.
};

std::vector<std::string> starter_names() {
  std::vector<std::string> names = builtin_programs(ProgramRole::recipe);
  std::ranges::copy(builtin_programs(ProgramRole::workload), std::back_inserter(names));
  std::ranges::copy(known_races(), std::back_inserter(names));
  return names;
}

Starter recipe_starter(const fs::path& path) {
  const std::string file = path.filename().string();
  const SourceFiles programs{
      {file, std::string(builtin_scenario_files().at("starters/my-lock.lua"))}};
  return {fs::path(path).replace_extension(".json"),
          starter_scenario(file, usual_workload, programs), programs};
}

/// The race, with the Lua files that it uses.
Starter race_starter(const std::string& name) {
  const fs::path path = name + ".json";
  Starter starter{path.filename(), std::string(builtin_scenario_files().at(path.string()))};
  SourceFiles nearby;
  for (const auto& file : builtin_scenario_files()) {
    const fs::path relative = fs::path(file.first).lexically_relative(path.parent_path());
    if (relative.extension() == ".lua") nearby[relative.string()] = file.second;
  }
  const LoadedScenario loaded = load_scenario_text(starter.scenario, path.string(), {}, nearby);
  for (const auto& file : loaded.scenario.files) {
    if (!nearby.contains(file.first)) continue;
    starter.programs.insert(file);
    // A race that shares a file with other folders keeps its own, so that nothing lands outside.
    if (file.first.starts_with("../")) starter.path = path;
  }
  return starter;
}

Starter starter_for(const std::string& name) {
  if (!is_utf8(name))
    throw InputError(fmt::format("locksim: {} is not UTF-8 text.", in_quotes(name)));
  if (lowered(name).ends_with(".lua")) return recipe_starter(name);
  for (const std::string& recipe : builtin_programs(ProgramRole::recipe)) {
    if (same_name(recipe, name))
      return {recipe + ".json", starter_scenario(recipe, usual_workload)};
  }
  for (const std::string& workload : builtin_programs(ProgramRole::workload)) {
    if (same_name(workload, name))
      return {workload + ".json", starter_scenario(usual_recipe, workload)};
  }
  std::vector<std::string> races = known_races();
  std::erase_if(races, [&](const std::string& race) {
    return !same_name(race, name) && !same_name(race + ".json", name) &&
           !same_name(fs::path(race).filename().string(), name);
  });
  if (races.size() == 1) return race_starter(races.front());
  if (races.size() > 1) {
    throw InputError(fmt::format("locksim: several known races are called {}. Use one of: {}.",
                                 in_quotes(name), join(races, ", ")));
  }
  if (lowered(name).ends_with(".json"))
    return {name, starter_scenario(usual_recipe, usual_workload)};
  throw InputError(
      fmt::format("locksim: {} is not a recipe, a workload, a known race, or a new file's name "
                  "that ends in .json or .lua. {}",
                  in_quotes(name), suggestion(name, starter_names())));
}

/// Mode "x" makes the test for an existing file and the creation one step.
void create_new_file(const fs::path& path, const std::string& text) {
  std::error_code reported_below;
  fs::create_directories(path.parent_path(), reported_below);
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file != nullptr) {
    const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) == 0 && written) return;
  }
  const std::string reason = std::generic_category().message(errno);
  if (file != nullptr) fs::remove(path, reported_below);
  throw InputError(
      fmt::format("{}: cannot write this file: {}.", printable(path.string()), reason));
}

bool already_holds(const fs::path& path, const std::string& text) {
  std::error_code missing;
  return fs::file_size(path, missing) == text.size() && read_input_file(path) == text;
}

ExitStatus run_init(const Arguments& arguments) {
  const Starter starter =
      starter_for(arguments.operands.empty() ? "scenario.json" : arguments.operands.front());
  const fs::path path = arguments.value("--output").value_or(starter.path.string());
  if (path == "-") {
    print(starter.scenario);
    return ExitStatus::expected;
  }
  std::vector<std::pair<fs::path, std::string>> files{{path, starter.scenario}};
  for (const auto& program : starter.programs) {
    const fs::path place = (path.parent_path() / program.first).lexically_normal();
    // A race and its twin may use the same file.
    if (!already_holds(place, program.second)) files.emplace_back(place, program.second);
  }
  for (const auto& file : files) {
    std::error_code missing;
    if (!fs::exists(fs::symlink_status(file.first, missing))) continue;
    throw InputError(
        fmt::format("{}: this file already exists, and init never overwrites one. Move it, or "
                    "choose another place with -o.",
                    printable(file.first.string())));
  }
  for (const auto& file : files) {
    create_new_file(file.first, file.second);
    print(fmt::format("Wrote {}\n", printable(file.first.string())));
  }
  print(fmt::format("Next: locksim check {}\n", printable(reports::shell_word(path.string()))));
  return ExitStatus::expected;
}

}  // namespace

Command init_command() {
  return {
      .name = "init",
      .summary = "Write a starter scenario or recipe to edit",
      .examples = {"locksim init", "locksim init redlock", "locksim init my-lock.lua"},
      .operands =
          {Arity::optional, "NAME",
           "A recipe, a workload or a known race from `locksim list`, or a new .json or .lua file",
           starter_names()},
      .options = {{.name = "--output",
                   .value_name = "FILE",
                   .help = "Where to write the scenario; - for standard output",
                   .short_name = "-o"}},
      .run = run_init};
}

}  // namespace locksim::cli

#include "models/loader/programs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/builtin_files.hpp"
#include "models/errors.hpp"
#include "models/loader/parameters.hpp"
#include "sim/text/text.hpp"

namespace locksim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_lua_files = 64;

bool is_lua_path(std::string_view name) { return lowered(name).ends_with(".lua"); }

std::string_view role_word(ProgramRole role) {
  return role == ProgramRole::recipe ? "recipe" : "workload";
}

/// Judged after following links, so that none leads a program out of its folder.
bool lies_within(const fs::path& file, const fs::path& folder) {
  std::error_code unreadable;
  const fs::path path = fs::canonical(file, unreadable).lexically_relative(folder);
  return !path.empty() && *path.begin() != ".." && is_lua_path(path.string());
}

/// The names of the programs beside a missing one, for a suggestion.
std::vector<std::string> lua_files_beside(const fs::path& path) {
  std::vector<std::string> names;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(path.parent_path(), unreadable)) {
    const std::string name = entry.path().filename().string();
    if (is_lua_path(name)) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

ProgramResolver::Located ProgramResolver::locate(ProgramRole role, const std::string& name) {
  if (is_lua_path(name)) {
    std::string path = name;
    std::ranges::replace(path, '\\', '/');
    path = fs::path(path).lexically_normal().string();
    // A user's own locks/redlock.lua must not stand in for the built-in file of that name.
    if (builtin_lua_files().contains(path)) path.insert(0, "./");
    if (!files_.contains(path)) files_[path] = user_file(path, path);
    return {path, path};
  }
  const std::vector<std::string> builtin = builtin_programs(role);
  for (const std::string& candidate : builtin) {
    if (same_name(candidate, name)) return {candidate, builtin_program_file(role, candidate)};
  }
  const std::string saved = builtin_program_file(role, name);
  if (input_.saved_files.contains(saved)) return {name, saved};
  throw InputError(fmt::format("{} is not a built-in {}, nor the path of a .lua file. {}",
                               in_quotes(name), role_word(role), suggestion(name, builtin)));
}

std::string ProgramResolver::user_file(const std::string& name, const std::string& program) {
  if (const auto known = input_.user_files.find(name); known != input_.user_files.end()) {
    return known->second;
  }
  if (!input_.folder) {
    throw InputError(fmt::format(
        "{} is not among this scenario's own files, and no other may be read.", in_quotes(name)));
  }
  const fs::path path = *input_.folder / name;
  std::error_code unreadable;
  const fs::path home = fs::canonical(*input_.folder / program, unreadable).parent_path();
  const bool is_part = name != program;
  if (!fs::is_regular_file(path, unreadable) && !is_part) {
    const std::vector<std::string> others = lua_files_beside(path);
    throw InputError(fmt::format("there is no file {}. {}",
                                 printable(path.lexically_normal().string()),
                                 others.empty() ? "Give its path from the scenario's folder."
                                                : suggestion(path.filename().string(), others)));
  }
  if (!fs::is_regular_file(path, unreadable) || !lies_within(path, home)) {
    throw InputError(fmt::format("{} is not a .lua file in or below the folder of {}.",
                                 in_quotes(name), in_quotes(program)));
  }
  if (input_.user_files.size() == most_lua_files) {
    throw InputError(fmt::format("a scenario may load at most {} Lua files.", most_lua_files));
  }
  std::string text = read_input_file(path);
  if (!is_utf8(text) || text.find('\0') != std::string::npos) {
    throw InputError(fmt::format("{} is not UTF-8 text. Save it as UTF-8.", in_quotes(name)));
  }
  input_.files_read.push_back(path.lexically_normal());
  return input_.user_files[name] = std::move(text);
}

Declaration ProgramResolver::run_top_level(ProgramRole role, const std::string& file,
                                           const Settings& given) {
  // The loader is called from inside Lua, so it keeps its reason for later.
  std::string refusal;
  const FileLoader loader = [&](const std::string& name) -> std::optional<std::string> {
    try {
      return user_file(name, file);
    } catch (const InputError& error) {
      refusal = error.what();
      return std::nullopt;
    }
  };
  try {
    return declare(role, file, given, files_, loader);
  } catch (const InputError& error) {
    throw InputError(refusal.empty() ? error.what()
                                     : fmt::format("{} ({})", error.what(), refusal));
  }
}

std::optional<ResolvedProgram> ProgramResolver::read(ProgramRole role, Reader& reader,
                                                     const ResolvedProgram* base) {
  const std::string selector = reader.fields().front().name;
  const std::size_t mistakes_before = reader.log().mistakes.count();
  const std::string name =
      reader.text(selector, base != nullptr ? std::optional<Setting>(base->name) : std::nullopt);
  if (reader.log().mistakes.count() > mistakes_before ||
      reader.resolved().find(selector) == nullptr) {
    return std::nullopt;
  }
  // In a saved scenario, a group's lock is already complete.
  const bool inherits = base != nullptr && input_.saved_files.empty();
  ResolvedProgram program;
  try {
    const Located located = locate(role, name);
    program.name = located.name;
    program.use.file = located.file;
    reader.resolved().member(selector).text = reader.log().readings.back().assumption.value =
        located.name;
    program.declaration = run_top_level(role, located.file, {});
    for (const Parameter& parameter : program.declaration.parameters) {
      if (parameter.name == selector) {
        throw InputError(
            fmt::format("{} declares a parameter \"{}\". Rename it.", in_quotes(name), selector));
      }
      reader.declare_field(field_of(parameter));
      if (const std::optional<Setting> value = reader.peek(parameter.name)) {
        program.given[parameter.name] = *value;
      } else if (inherits && base->given.contains(parameter.name)) {
        program.given[parameter.name] = base->given.at(parameter.name);
      }
    }
    reader.reject_unknown(
        {}, fmt::format("parameter for the {} {}", role_word(role), in_quotes(program.name)));
    if (!program.given.empty())
      program.declaration = run_top_level(role, located.file, program.given);
  } catch (const InputError& error) {
    reader.complain(selector, error.what());
    return std::nullopt;
  }
  const Settings& settings = program.declaration.settings;
  for (std::size_t i = 1; i < reader.fields().size(); ++i) {
    const std::string& parameter = reader.fields()[i].name;
    const auto derived = settings.find(parameter);
    const auto value = reader.read(
        parameter, derived != settings.end() ? std::optional(derived->second) : std::nullopt);
    if (value) program.use.settings[parameter] = *value;
    if (program.given.contains(parameter))
      reader.log().readings.back().assumption.is_default = false;
  }
  return program;
}

}  // namespace locksim

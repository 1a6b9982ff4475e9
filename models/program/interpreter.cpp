#include "models/program/interpreter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "models/builtin_files.hpp"
#include "models/lua/library.hpp"
#include "models/program/asserts.hpp"
#include "models/scenario/catalog.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::program {
namespace {

constexpr std::size_t most_methods = 200;

const char* role_name(ProgramRole role) {
  return role == ProgramRole::recipe ? "recipe" : "workload";
}

}  // namespace

bool is_builtin(const std::string& file) { return builtin_lua_files().contains(file); }

Value value_of(const Setting& setting) {
  if (const auto* flag = std::get_if<bool>(&setting)) return Value::of_bool(*flag);
  if (const auto* number = std::get_if<double>(&setting)) return Value::of_number(*number);
  if (const auto* text = std::get_if<std::string>(&setting)) return Value::of_string(*text);
  const Range range = std::get<Range>(setting);
  return Value()
      .set("min", Value::of_number(static_cast<double>(range.min)))
      .set("max", Value::of_number(static_cast<double>(range.max)));
}

Interpreter::Interpreter(SourceFiles& files, FileLoader loader)
    : files_(files), loader_(std::move(loader)) {
  lua_.run(nullptr, [this] {
    lua_State* state = lua_.state();
    lua_newtable(state);
    lua_newtable(state);
    lua_.set_function("__index", [this](lua_State*) -> int {
      lua_.refuse("this cannot be done here. Move it into a method");
    });
    lua_setmetatable(state, -2);
    core_ = lua_.keep();
    define("refuse", [this](lua_State* lua) -> int { lua_.refuse(lua::text_argument(lua, 1)); });
    define("where", [this](lua_State*) {
      lua_.push_string(lua_.where());
      return 1;
    });
    define("freeze", [this](lua_State*) {
      lua_.freeze();
      return 1;
    });
    define("range", [this](lua_State* lua) {
      const std::string_view text = lua::text_argument(lua, 1);
      lua_.push(value_of(lua_.with_line([&] { return parse_range(text); })));
      return 1;
    });
    define("library", [this](lua_State* lua) {
      run_library(std::string(lua::text_argument(lua, 1)));
      return 1;
    });
    define_loading();
    run_library("program/common.lua");
    common_ = lua_.keep();
    for (const char* file : {"program/declare.lua", "program/servers.lua", "program/api.lua"}) {
      export_globals(file);
    }
  });
}

void Interpreter::define(const char* name, lua::Sandbox::Native native) {
  lua_.push_kept(core_);
  lua_.set_function(name, std::move(native));
  lua_pop(lua_.state(), 1);
}

void Interpreter::run_library(const std::string& file) {
  lua_.load_library(file, builtin_lua_files().at(file));
  lua_.push_kept(core_);
  lua_.push_kept(common_);
  lua_.call(2, 1);
}

void Interpreter::export_globals(const std::string& file) {
  lua_State* state = lua_.state();
  run_library(file);
  for (lua_pushnil(state); lua_next(state, -2) != 0;) lua_.set_global(lua_tostring(state, -2));
  lua_pop(state, 1);
}

void Interpreter::define_loading() {
  define("script", [this](lua_State*) {
    lua_.push_string(text_of(beside_current(1)));
    return 1;
  });
  define("include", [this](lua_State*) {
    run_file(beside_current(1));
    return 1;
  });
  define("base", [this](lua_State* state) {
    const bool recipe = lua::text_argument(state, 1) == role_name(ProgramRole::recipe);
    const ProgramRole role = recipe ? ProgramRole::recipe : ProgramRole::workload;
    const std::string name(lua::text_argument(state, 2));
    const bool own_file = name.ends_with(".lua");
    const std::string file = own_file ? beside_current(2) : builtin_program_file(role, name);
    if (!own_file && !is_builtin(file) && !files_.contains(file)) {
      lua_.refuse(fmt::format("{} is no built-in {}. {}", in_quotes(name), role_name(role),
                              suggestion(name, builtin_programs(role))));
    }
    const auto [caller, line] = lua_.place();
    lua_.push_kept(load(role, file).reference);
    lua_.start_afresh(caller, line);
    return 1;
  });
  define("declared", [this](lua_State* state) {
    if (open_.empty()) lua_.refuse("this belongs at the top level of a file");
    LoadedProgram& program = open_.back().program;
    if (lua_gettop(state) > 0) {
      if (program.reference != LUA_NOREF) lua_.refuse("a file may declare only one program");
      lua_getfield(state, 1, "about");
      program.about = lua_.to_value(-1);
      program.where = lua_.where();
      lua_settop(state, 1);
      program.reference = lua_.keep();
    }
    lua_.push_kept(program.reference);
    return 1;
  });
}

std::string Interpreter::beside_current(int name_index) {
  const std::string_view name = lua::text_argument(lua_.state(), name_index);
  if (open_.empty()) lua_.refuse("load files at the top level of a file, into a local");
  const std::string& current = open_.back().name;
  const std::string file =
      (std::filesystem::path(current).parent_path() / name).lexically_normal().string();
  return is_builtin(file) && !is_builtin(current) ? "./" + file : file;
}

const std::string& Interpreter::text_of(const std::string& file) {
  if (!files_.contains(file)) {
    std::optional<std::string> text;
    if (is_builtin(file)) {
      text = builtin_lua_files().at(file);
    } else if (loader_) {
      text = loader_(file);
    }
    if (!text) lua_.refuse(fmt::format("cannot load {}", in_quotes(file)));
    files_[file] = std::move(*text);
  }
  if (has_marks(files_.at(file))) lua_.refuse(fmt::format("{} is not UTF-8", in_quotes(file)));
  if (std::ranges::find(used_, file) == used_.end()) used_.push_back(file);
  return files_.at(file);
}

/// Leaves what the file returns on the stack.
LoadedProgram Interpreter::run_file(const std::string& file) {
  if (std::ranges::find(open_, file, &OpenFile::name) != open_.end()) {
    lua_.refuse(fmt::format("{} ends up loading itself. Break the cycle", in_quotes(file)));
  }
  lua_.load(file, text_of(file));
  open_.push_back({file, {}});
  try {
    lua_.call(0, 1);
  } catch (const lua::Raised& error) {
    throw InputError(error.what());  // No pcall may leave a file half loaded.
  }
  LoadedProgram program = std::move(open_.back().program);
  open_.pop_back();
  return program;
}

const LoadedProgram& Interpreter::load(ProgramRole role, const std::string& file) {
  if (const auto known = programs_.find({role, file}); known != programs_.end()) {
    return known->second;
  }
  const int top = lua_gettop(lua_.state());
  LoadedProgram program = run_file(file);
  inspect(program, role, file);
  lua_settop(lua_.state(), top);
  return programs_[{role, file}] = std::move(program);
}

void Interpreter::inspect(LoadedProgram& program, ProgramRole role, const std::string& file) {
  lua_State* state = lua_.state();
  const char* declarer = role_name(role);
  lua_.push_kept(program.reference);
  const int table = lua_gettop(state);
  if (lua_istable(state, table)) lua_getfield(state, table, "role");
  if (lua_.to_string(-1) != declarer) {
    throw InputError(fmt::format("{}: this file declares no {}. Begin it with `local {} = {} {{}}`",
                                 file, declarer, role == ProgramRole::recipe ? "Lock" : "Job",
                                 declarer));
  }
  lua_pushvalue(state, table);
  program.asserts = can_assert(lua_, files_);
  lua_getfield(state, table, "database");
  program.has_database = lua_istable(state, -1);
  lua_getfield(state, table, "class");
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
    if (lua_type(state, -2) == LUA_TSTRING && lua_isfunction(state, -1)) {
      program.methods.emplace_back(lua::text_argument(state, -2));
    }
  }
  if (program.methods.size() > most_methods) {
    throw InputError(
        fmt::format("{}: a {} may have {} methods at most", file, declarer, most_methods));
  }
  std::ranges::sort(program.methods);
}

void Interpreter::push_settings(const LoadedProgram& program, const Settings& settings) {
  Value table = Value::of_items();
  for (const Value& parameter : program.about["parameters"].items) {
    Value box = Value::of_items();
    const auto setting = settings.find(parameter["name"].text);
    if (setting != settings.end()) box.items.push_back(value_of(setting->second));
    table.fields.emplace_back(parameter["name"], std::move(box));
  }
  lua_.push(table);
}

}  // namespace locksim::program

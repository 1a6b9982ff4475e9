#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/lua/sandbox.hpp"
#include "models/program/declaration.hpp"

namespace locksim::program {

/// A recipe's or a workload's file, after its top level has run.
struct LoadedProgram {
  int reference = LUA_NOREF;  ///< A kept table with `role`, `about`, `class` and `database`.
  Value about;                ///< What it passed to `recipe` or `workload`, inherited fields too.
  std::string where;          ///< The line that did so.
  std::vector<std::string> methods;
  bool has_database = false;
  bool asserts = false;
};

/// A sandbox that has the public API as its globals, and loads programs into it.
/// The API is written in Lua over a private table of natives, `core`.
/// Apart from the constructor, everything belongs inside Sandbox::run.
class Interpreter {
 public:
  /// Files that `files` lacks are added to it.
  Interpreter(SourceFiles& files, FileLoader loader);

  lua::Sandbox& lua() { return lua_; }
  /// Adds a native to `core`. Until then, using it is a mistake.
  void define(const char* name, lua::Sandbox::Native native);
  /// Runs one of locksim's own Lua files, and pushes what it returns.
  void run_library(const std::string& file);

  const LoadedProgram& load(ProgramRole role, const std::string& file);
  /// The files that programs have loaded, the programs' own included.
  [[nodiscard]] const std::vector<std::string>& files_used() const { return used_; }
  /// Pushes a table from each parameter's name to a list of its value, if it has one.
  void push_settings(const LoadedProgram& program, const Settings& settings);

 private:
  struct OpenFile {
    std::string name;
    LoadedProgram program;
  };

  void define_loading();
  void export_globals(const std::string& file);
  const std::string& text_of(const std::string& file);
  std::string beside_current(int name_index);
  LoadedProgram run_file(const std::string& file);
  void inspect(LoadedProgram& program, ProgramRole role, const std::string& file);

  lua::Sandbox lua_;
  SourceFiles& files_;
  FileLoader loader_;
  int core_ = LUA_NOREF;
  int common_ = LUA_NOREF;
  std::vector<OpenFile> open_;
  std::vector<std::string> used_;
  std::map<std::pair<ProgramRole, std::string>, LoadedProgram> programs_;
};

bool is_builtin(const std::string& file);
Value value_of(const Setting& setting);

}  // namespace locksim::program

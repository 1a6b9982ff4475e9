#include "models/program/asserts.hpp"

#include <map>

#include "models/lua/rewriting.hpp"
#include "models/program/reachable.hpp"

namespace locksim::program {

bool can_assert(lua::Sandbox& lua, const SourceFiles& files) {
  lua_State* state = lua.state();
  lua.push_global("assert");
  const void* assertion = lua_topointer(state, -1);
  lua_pop(state, 1);
  std::map<std::string, std::set<int>> lines;
  const auto names_assert = [&] {
    lua_Debug function;
    lua_pushvalue(state, -1);
    lua_getinfo(state, ">S", &function);
    if (function.source[0] != '@') return false;
    const auto [file, is_new] = lines.try_emplace(function.source + 1);
    if (is_new) file->second = lua::lines_naming(files.at(file->first), "assert");
    const auto line = file->second.lower_bound(function.linedefined);
    return line != file->second.end() && *line <= function.lastlinedefined;
  };
  bool found = false;
  std::set<const void*> seen;
  visit_reachable(state, seen, [&] {
    found = found || lua_topointer(state, -1) == assertion ||
            (lua_isfunction(state, -1) && names_assert());
  });
  return found;
}

}  // namespace locksim::program

#include "models/program/reachable.hpp"

#include <fmt/format.h>

namespace locksim::program {
namespace {

/// Calls `add` with each value that the one on top of the stack refers to, for it to pop.
void open_value(lua_State* state, const std::function<void()>& add) {
  const int value = lua_gettop(state);
  if (lua_isfunction(state, value)) {
    lua_Debug function;
    lua_pushvalue(state, value);
    lua_getinfo(state, ">S", &function);
    if (function.source[0] != '@' && lua_iscfunction(state, value) == 0) return;
    for (int index = 1; lua_getupvalue(state, value, index) != nullptr; ++index) add();
    return;
  }
  if (luaL_getmetafield(state, value, "__metatable") != 0) {
    lua_pop(state, 1);
  } else if (lua_getmetatable(state, value) != 0) {
    add();
  }
  for (lua_pushnil(state); lua_next(state, value) != 0;) {
    add();
    lua_pushvalue(state, -1);
    add();
  }
}

}  // namespace

void visit_reachable(lua_State* state, std::set<const void*>& seen,
                     const std::function<void()>& visit, const std::function<void()>& closed) {
  luaL_checkstack(state, LUA_MINSTACK, nullptr);
  // A list in place of recursion, since a chain of tables can be of any length.
  lua_newtable(state);
  lua_insert(state, -2);
  const int waiting = lua_gettop(state) - 1;
  int count = 0;
  const auto add = [&] {
    visit();
    const bool opens = lua_istable(state, -1) || lua_isfunction(state, -1);
    if (opens && seen.insert(lua_topointer(state, -1)).second) {
      lua_rawseti(state, waiting, ++count);
    } else {
      lua_pop(state, 1);
    }
  };
  for (add(); count > 0; lua_pop(state, 1)) {
    lua_rawgeti(state, waiting, count--);
    open_value(state, add);
    if (closed) closed();
  }
  lua_pop(state, 1);
}

std::string identity(lua::Sandbox& lua) {
  lua_State* state = lua.state();
  const int type = lua_type(state, -1);
  if (type == LUA_TNUMBER) return fmt::to_string(lua_tonumber(state, -1));
  if (type == LUA_TBOOLEAN) return lua_toboolean(state, -1) != 0 ? "true" : "false";
  if (type == LUA_TSTRING) return '"' + lua.to_string(-1).value();
  return fmt::to_string(lua_topointer(state, -1));
}

}  // namespace locksim::program

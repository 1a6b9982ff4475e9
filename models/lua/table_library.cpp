#include <fmt/format.h>

#include "models/lua/library.hpp"

namespace locksim::lua {
namespace {

// A sparse table can claim any length, and the standard functions would walk all of it.
double require_list(Sandbox& lua) {
  require_writable(lua, 1);
  const auto length = static_cast<double>(lua_objlen(lua.state(), 1));
  if (length > 100) lua.spend(length / 1000);
  if (length * sizeof(double) > largest_object) lua.refuse("this list has gaps. Fill them first");
  return length;
}

int concatenate(Sandbox& lua) {
  lua_State* state = lua.state();
  luaL_checktype(state, 1, LUA_TTABLE);
  const std::string_view separator = lua_isnoneornil(state, 2) ? "" : text_argument(state, 2);
  const lua_Integer first = luaL_optint(state, 3, 1);
  const lua_Integer last = luaL_optint(state, 4, static_cast<int>(lua_objlen(state, 1)));
  std::string result;
  for (lua_Integer position = first; position <= last; ++position) {
    lua_rawgeti(state, 1, static_cast<int>(position));
    const auto piece = lua.to_string(-1);
    if (!piece)
      lua.refuse(fmt::format("invalid value (at index {}) in table for 'concat'", position));
    lua_pop(state, 1);
    if (position > first) result += separator;
    result += *piece;
    if (result.size() > largest_object) break;  // The push below is then refused.
  }
  lua.push_string(result);
  return 1;
}

}  // namespace

void open_table(Sandbox& lua) {
  keep_only(lua, {"getn", "insert", "maxn", "remove", "sort"});
  lua.set_function("concat", [&lua](lua_State*) { return concatenate(lua); });
  guard(lua, "insert", [&lua](lua_State* state) {
    const double length = require_list(lua);
    if (lua_gettop(state) != 3) return;
    const double position = luaL_checknumber(state, 2);
    if (!(position >= 1 && position <= length + 1)) {
      lua.refuse("table.insert: the position is outside the list");
    }
  });
  guard(lua, "remove", [&lua](lua_State*) { require_list(lua); });
  guard(lua, "sort", [&lua](lua_State* state) {
    const double length = require_list(lua);
    lua.spend(length * length / 100);
    if (!lua_isnoneornil(state, 2)) return;
    for (int position = 1; position <= length; ++position) {
      lua_rawgeti(state, 1, position);
      if (lua_type(state, -1) == LUA_TSTRING && has_time(text_argument(state, -1))) {
        lua.refuse_time("sorting times as text");
      }
      if (lua_type(state, -1) == LUA_TSTRING && has_marks(text_argument(state, -1)) && length > 1) {
        lua.refuse("this depends on the order of tokens, which have none. Keep them unsorted");
      }
      lua_pop(state, 1);
    }
  });
}

}  // namespace locksim::lua

#include <fmt/format.h>

#include <algorithm>

#include "models/lua/library.hpp"

namespace locksim::lua {
namespace {

/// Calls the function at the bottom of the stack with all above it, and leaves the results there.
std::optional<Value> try_call(Sandbox& lua, int arguments) {
  try {
    lua.call(arguments, LUA_MULTRET);
    return std::nullopt;
  } catch (const Raised& raised) {
    return raised.value;
  }
}

int with_outcome(lua_State* state, bool success) {
  luaL_checkstack(state, 1, nullptr);
  lua_pushboolean(state, static_cast<int>(success));
  lua_insert(state, 1);
  return lua_gettop(state);
}

void open_errors(Sandbox& lua) {
  lua.set_function("pcall", [&lua](lua_State* state) {
    luaL_checkany(state, 1);
    const auto error = try_call(lua, lua_gettop(state) - 1);
    if (error) lua.push(*error);
    return with_outcome(state, !error);
  });
  lua.set_function("xpcall", [&lua](lua_State* state) {
    luaL_checktype(state, 2, LUA_TFUNCTION);
    lua_pushvalue(state, 2);
    lua_remove(state, 2);
    lua_insert(state, 1);
    const auto error = try_call(lua, lua_gettop(state) - 2);
    if (error) {
      lua.push(*error);
      lua.call(1, 1);
    } else {
      lua_remove(state, 1);
    }
    return with_outcome(state, !error);
  });
  lua.set_function("error", [&lua](lua_State* state) -> int {
    Value value = lua.to_value(1);
    if (value.kind == Value::Kind::string && luaL_optinteger(state, 2, 1) > 0) {
      value.text = lua.where() + ": " + value.text;
    }
    lua.raise(std::move(value));
  });
  lua.set_function("assert", [&lua](lua_State* state) {
    if (lua_toboolean(state, 1) != 0) return lua_gettop(state);
    lua.raise(lua_isnoneornil(state, 2) ? Value::of_string("assertion failed!") : lua.to_value(2));
  });
}

void open_types(Sandbox& lua) {
  lua.set_function("type", [&lua](lua_State* state) {
    luaL_checkany(state, 1);
    lua_pushstring(state, type_name(lua, 1));
    return 1;
  });
  lua.set_function("tostring", [&lua](lua_State* state) {
    luaL_checkany(state, 1);
    push_as_text(lua, 1);
    return 1;
  });
  wrap(lua, "tonumber", [&lua](int standard) {
    lua_State* state = lua.state();
    luaL_checkany(state, 1);
    const bool decimal = luaL_optinteger(state, 2, 10) == 10;
    const auto number = lua.to_number(1);
    if (decimal && number) {
      lua.push_number(*number);
      return 1;
    }
    const std::string text = lua.to_string(1).value_or("");
    if (has_time(text)) lua.refuse_time("reading a number from text that is partly a time");
    if (decimal ? token_may_be_number(text) : has_token(text))
      lua.refuse_spelling(text, "reading a number");
    if (!decimal) return call_kept(lua, standard);
    lua_pushnil(state);
    return 1;
  });
  guard(lua, "getmetatable", [](lua_State* state) {
    if (lua_istable(state, 1)) return;
    lua_settop(state, 0);
    lua_pushnil(state);
  });
  guard(lua, "setmetatable", [&lua](lua_State* state) {
    if (!lua_istable(state, 2)) return;
    lua_pushliteral(state, "__mode");
    lua_rawget(state, 2);
    if (!lua_isnil(state, -1)) lua.refuse("weak tables differ from run to run. Remove __mode");
    lua_pop(state, 1);
  });
}

void open_raw_access(Sandbox& lua) {
  guard(lua, "rawset", [&lua](lua_State*) {
    require_writable(lua, 1);
    lua.require_key(2);
  });
  guard(lua, "rawget", [&lua](lua_State* state) {
    if (luaL_getmetafield(state, 1, "__metatable") != 0) {
      lua.refuse("this table cannot be read directly. Index it with [] or a dot");
    }
    lua.require_key(2);
  });
  guard(lua, "rawequal", [&lua](lua_State* state) {
    for (const int index : {1, 2}) {
      if (lua_istable(state, 3 - index)) continue;
      if (has_time(lua.to_string(index).value_or("")))
        lua.refuse_time("rawequal on a time, in place of ==,");
    }
  });
}

}  // namespace

void open_base(Sandbox& lua) {
  keep_only(lua, {"getmetatable", "ipairs", "rawequal", "rawget", "rawset", "select",
                  "setmetatable", "tonumber", "unpack", "_VERSION"});
  open_errors(lua);
  open_types(lua);
  open_raw_access(lua);
  open_iteration(lua);
}

void keep_only(Sandbox& lua, std::initializer_list<std::string_view> names) {
  lua_State* state = lua.state();
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
    if (std::ranges::find(names, text_argument(state, -2)) != names.end()) continue;
    lua_pushvalue(state, -2);
    lua_pushnil(state);
    lua_rawset(state, -5);
  }
}

void wrap(Sandbox& lua, const char* name, std::function<int(int)> native) {
  lua_getfield(lua.state(), -1, name);
  const int standard = lua.keep();
  lua.set_function(name,
                   [standard, native = std::move(native)](lua_State*) { return native(standard); });
}

int call_kept(Sandbox& lua, int function) {
  lua.push_kept(function);
  lua_insert(lua.state(), 1);
  lua.call(lua_gettop(lua.state()) - 1, LUA_MULTRET);
  return lua_gettop(lua.state());
}

void guard(Sandbox& lua, const char* name, std::function<void(lua_State*)> before) {
  wrap(lua, name, [&lua, before = std::move(before)](int standard) {
    before(lua.state());
    return call_kept(lua, standard);
  });
}

const char* type_name(Sandbox& lua, int index) {
  return lua.is_number(index) ? "number" : luaL_typename(lua.state(), index);
}

void push_as_text(Sandbox& lua, int index) {
  lua_State* state = lua.state();
  if (const auto text = lua.to_string(index)) {
    lua.push_string(*text);
  } else if (lua_isboolean(state, index)) {
    lua_pushstring(state, lua_toboolean(state, index) != 0 ? "true" : "false");
  } else if (luaL_getmetafield(state, index, "__tostring") != 0) {
    lua_pushvalue(state, index);
    lua.call(1, 1);
  } else {
    lua_pushstring(state, luaL_typename(state, index));
  }
}

void require_writable(Sandbox& lua, int index) {
  luaL_checktype(lua.state(), index, LUA_TTABLE);
  if (luaL_getmetafield(lua.state(), index, "__metatable") != 0) {
    lua.refuse("this table cannot be changed directly. Keep a plain table in one of its fields");
  }
}

std::string_view text_argument(lua_State* state, int index) {
  std::size_t length = 0;
  const char* text = luaL_checklstring(state, index, &length);
  return {text, length};
}

}  // namespace locksim::lua

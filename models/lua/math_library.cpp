#include <fmt/format.h>

#include <cmath>

#include "models/lua/library.hpp"

namespace locksim::lua {
namespace {

constexpr int most_random_values = 64;

Sum number_argument(Sandbox& lua, int index) {
  auto number = lua.to_number(index);
  if (!number) luaL_typerror(lua.state(), index, "number");
  return number.value();
}

bool less(Sandbox& lua, const Sum& left, const Sum& right) {
  if (left.is_constant() && right.is_constant()) return left.constant < right.constant;
  return lua.oracle().less(left, right);
}

void set_extreme(Sandbox& lua, const char* name, bool largest) {
  lua.set_function(name, [&lua, largest](lua_State* state) {
    Sum best = number_argument(lua, 1);
    for (int index = 2; index <= lua_gettop(state); ++index) {
      const Sum other = number_argument(lua, index);
      if (largest ? less(lua, best, other) : less(lua, other, best)) best = other;
    }
    lua.push_number(best);
    return 1;
  });
}

void set_unary(Sandbox& lua, const char* name, Sum (*apply)(Sandbox&, const Sum&)) {
  lua.set_function(name, [&lua, apply](lua_State*) {
    lua.push_number(apply(lua, number_argument(lua, 1)));
    return 1;
  });
}

int random(Sandbox& lua) {
  lua_State* state = lua.state();
  const int count = lua_gettop(state);
  const double low = count > 1 ? luaL_checknumber(state, 1) : 1;
  const double options = count > 0 ? luaL_checknumber(state, count) - low + 1 : 0;
  const bool whole = low == std::floor(low) && options == std::floor(options);
  if (!(whole && options >= 1 && options <= most_random_values)) {
    lua.refuse(fmt::format(
        "math.random needs a range of 1 to {} whole numbers, since each is tried. For a random "
        "delay use sleep(shortest, longest), and for a random token unique()",
        most_random_values));
  }
  lua_pushnumber(state, low + lua.oracle().choose(static_cast<int>(options)));
  return 1;
}

}  // namespace

void open_math(Sandbox& lua) {
  set_extreme(lua, "max", true);
  set_extreme(lua, "min", false);
  set_unary(lua, "floor", [](Sandbox& box, const Sum& number) { return box.floor(number); });
  set_unary(lua, "ceil",
            [](Sandbox& box, const Sum& number) { return box.floor(number * -1) * -1; });
  set_unary(lua, "abs", [](Sandbox& box, const Sum& number) {
    return less(box, number, 0) ? number * -1 : number;
  });
  lua.set_function("random", [&lua](lua_State*) { return random(lua); });
  lua.set_function("randomseed", [](lua_State*) { return 0; });
}

// LuaJIT's own would take a time or a length for the integer zero.
void open_bit(Sandbox& lua) {
  for (const char* name : {"arshift", "band", "bnot", "bor", "bswap", "bxor", "lshift", "rol",
                           "ror", "rshift", "tobit", "tohex"}) {
    guard(lua, name, [&lua](lua_State* state) {
      for (int index = 1; index <= lua_gettop(state); ++index) {
        if (!number_argument(lua, index).is_constant())
          lua.refuse_time("taking the bits of a time");
      }
    });
  }
}

}  // namespace locksim::lua

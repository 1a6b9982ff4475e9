#include "models/program/variables.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "models/lua/library.hpp"
#include "models/program/kept_tables.hpp"
#include "models/program/reachable.hpp"

namespace locksim::program {
namespace {

/// What holds a value.
enum class Holder : std::uint8_t { local, upvalue, other };

class VariableReader {
 public:
  VariableReader(lua::Sandbox& lua, MemoryView& memory)
      : lua_(lua), state_(lua.state()), kept_(lua, memory) {}

  Variables read() {
    const auto count = [this] { ++references_[lua_topointer(state_, -1)]; };
    read_key_orders();
    for_each_variable([&](int, int, Holder) { visit_reachable(state_, seen_, count); });
    seen_.clear();

    Variables found;
    const auto describe = [&] {
      const std::string text = identity(lua_);
      lua_.keep_for_run();
      found.surroundings += fmt::format(" {}:{}", text.size(), text);
      if (!lua_istable(state_, -1)) return;
      found.surroundings += encode(kept_.path_of(-1));
      const auto order = key_orders_.find(lua_topointer(state_, -1));
      if (order != key_orders_.end()) found.surroundings += order->second;
    };
    for_each_variable([&](int level, int index, Holder holder) {
      int room = lua::most_values;
      const bool may_own =
          holder == Holder::local || (holder == Holder::upvalue && !lua_istable(state_, -1));
      if (may_own && is_own_data(0, room)) {
        found.data.items.push_back(
            Value::of_items({Value::of_number(level), Value::of_number(index), lua_.to_value(-1)}));
        lua_pop(state_, 1);
      } else {
        found.surroundings += fmt::format("\n{} {}", level, index);
        visit_reachable(state_, seen_, describe, [&] { found.surroundings += ';'; });
      }
    });
    for (const std::string& order : kept_key_orders_) found.surroundings += order;
    return found;
  }

 private:
  void read_key_orders() {
    lua_.push_key_orders();
    for (lua_pushnil(state_); lua_next(state_, -2) != 0; lua_pop(state_, 1)) {
      lua_.keep_for_run();
      key_orders_[lua_topointer(state_, -2)] = identity(lua_);
      if (!kept_.path_of(-2).is_nil()) kept_key_orders_.insert(identity(lua_));
    }
    lua_pop(state_, 1);
  }

  /// Pushes each variable's value in turn, for `take` to pop.
  void for_each_variable(const std::function<void(int level, int index, Holder holder)>& take) {
    lua_Debug frame;
    // A running function's upvalues are variables, not something that it reaches.
    for (int level = 1; lua_getstack(state_, level, &frame) != 0; ++level) {
      lua_getinfo(state_, "f", &frame);
      seen_.insert(lua_topointer(state_, -1));
      lua_pop(state_, 1);
    }
    for (int level = 1; lua_getstack(state_, level, &frame) != 0; ++level) {
      lua_getinfo(state_, "Sf", &frame);
      const bool is_users = frame.source[0] == '@';
      for (int index = 1; is_users && lua_getupvalue(state_, -1, index) != nullptr; ++index) {
        take(level, -index, Holder::upvalue);
      }
      lua_pop(state_, 1);
      // Negative indices give the arguments in `...`.
      for (const int step : {1, -1}) {
        for (int index = step; const char* name = lua_getlocal(state_, &frame, index);
             index += step) {
          const bool named = is_users && !std::string_view(name).starts_with("(*");
          take(level, index, named ? Holder::local : Holder::other);
        }
      }
    }
  }

  /// Whether a copy could take the place of the value on top of the stack.
  bool is_own_data(int depth, int& room) {
    const int value = lua_gettop(state_);
    if (lua_type(state_, value) == LUA_TSTRING) {
      const std::size_t length = lua_objlen(state_, value);
      room -= static_cast<int>(length / 128);
      if (length > lua::longest_text) return false;
    }
    if (--room < 0 || depth >= lua::most_nesting || lua_.to_fragment(value) != nullptr ||
        lua_.is_length(value))
      return false;
    if (lua_.is_number(value)) return !std::isnan(lua_tonumber(state_, value));
    if (!lua_istable(state_, value))
      return lua_isfunction(state_, value) == 0 && lua_isuserdata(state_, value) == 0;
    luaL_checkstack(state_, LUA_MINSTACK, nullptr);
    const void* table = lua_topointer(state_, value);
    bool own = references_[table] == 1 && !key_orders_.contains(table) &&
               kept_.path_of(value).is_nil() && lua_getmetatable(state_, value) == 0;
    // A copy of a list with a gap could have another length.
    for (auto place = static_cast<int>(lua_objlen(state_, value)); own && place > 0; --place) {
      lua_rawgeti(state_, value, place);
      own = !lua_isnil(state_, -1);
      lua_pop(state_, 1);
    }
    for (lua_pushnil(state_); own && lua_next(state_, value) != 0;) {
      own = is_own_data(depth + 1, room);
      lua_pop(state_, 1);
      own = own && !lua_istable(state_, -1) && is_own_data(depth + 1, room);
    }
    lua_settop(state_, value);
    return own;
  }

  lua::Sandbox& lua_;
  lua_State* state_;
  KeptTables kept_;
  std::map<const void*, std::string> key_orders_;  ///< A copy of such a table would lose its order.
  std::set<std::string> kept_key_orders_;
  std::set<const void*> seen_;
  std::map<const void*, int> references_;
};

/// Where LuaJIT has integers, a loop's counter, limit and step must stay the kind of number that
/// they were. Adding a whole step in Lua keeps the kind. Replaces the old value on top of the
/// stack.
void replace_number(lua::Sandbox& lua, double number) {
  lua_State* state = lua.state();
  const double old = lua_tonumber(state, -1);
  const double step = number - old;
  if (step != std::floor(step) || std::abs(step) > INT32_MAX || old + step != number) {
    lua_pop(state, 1);
    return lua_pushnumber(state, number);
  }
  lua.load_library("sum", "local a, b = ... return a + b");
  lua_insert(state, -2);
  lua_pushinteger(state, static_cast<lua_Integer>(step));
  lua.call(2, 1);
}

}  // namespace

Variables read_variables(lua::Sandbox& lua, MemoryView& memory) {
  return VariableReader(lua, memory).read();
}

void set_variables(lua::Sandbox& lua, const Value& data) {
  lua_State* state = lua.state();
  for (const Value& variable : data.items) {
    const auto index = static_cast<int>(variable.items[1].number.constant);
    const Value& value = variable.items[2];
    const int top = lua_gettop(state);
    lua_Debug frame;
    lua_getstack(state, static_cast<int>(variable.items[0].number.constant), &frame);
    lua_getinfo(state, "f", &frame);
    const char* name = index > 0 ? lua_getlocal(state, &frame, index) : "";
    const bool counts = std::string_view(name).starts_with("(for ") &&
                        lua_type(state, -1) == LUA_TNUMBER && value.kind == Value::Kind::number;
    counts ? replace_number(lua, value.number.constant) : lua.push(value);
    index > 0 ? lua_setlocal(state, &frame, index) : lua_setupvalue(state, top + 1, -index);
    lua_settop(state, top);
  }
}

}  // namespace locksim::program

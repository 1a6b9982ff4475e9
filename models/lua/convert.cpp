// Values into Lua, and back.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/lua/sandbox.hpp"

namespace locksim::lua {
namespace {

void sort_fields(Value& table) {
  if (table.fields.size() < 2) return;
  using Field = std::pair<Value, Value>;
  std::vector<std::tuple<std::string, std::string, std::size_t>> order;
  for (const Field& field : table.fields) {
    std::string key = encode(field.first);
    std::string rank = masked(key);
    order.emplace_back(std::move(rank), std::move(key), order.size());
  }
  std::ranges::sort(order);
  std::vector<Field> sorted;
  sorted.reserve(order.size());
  for (const auto& entry : order) sorted.push_back(std::move(table.fields[std::get<2>(entry)]));
  table.fields = std::move(sorted);
}

}  // namespace

void Sandbox::push(const Value& value) {
  lua_State* lua = state();
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  switch (value.kind) {
    case Value::Kind::nil:
      return lua_pushnil(lua);
    case Value::Kind::boolean:
      return lua_pushboolean(lua, static_cast<int>(value.flag));
    case Value::Kind::number:
      return push_number(value.number);
    case Value::Kind::string:
      return push_string(value.text);
    case Value::Kind::table:
      break;
  }
  if (value == unknown_length())
    return push_length({.marks = {{std::to_string(unknowns_.size()), 1}}});
  lua_createtable(lua, static_cast<int>(value.items.size()), static_cast<int>(value.fields.size()));
  int position = 0;
  for (const Value& item : value.items) {
    item.is_nil() ? lua_pushboolean(lua, 0) : push(item);
    lua_rawseti(lua, -2, ++position);
  }
  for (const auto& [key, field] : value.fields) {
    push(key);
    push(field);
    lua_rawset(lua, -3);
  }
}

Value Sandbox::to_value(int index) {
  int room = most_values;
  return read(index < 0 ? lua_gettop(state()) + index + 1 : index, 0, room);
}

Value Sandbox::read(int index, int depth, int& room) {
  lua_State* lua = state();
  if (--room < 0) {
    refuse(
        fmt::format("a table that is kept or sent holds over {} values. Keep less", most_values));
  }
  switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
      return {};
    case LUA_TBOOLEAN:
      return Value::of_bool(lua_toboolean(lua, index) != 0);
    case LUA_TSTRING: {
      const std::size_t length = lua_objlen(lua, index);
      if (length > longest_text) {
        refuse(fmt::format("a string that is kept or sent is over {} KiB. Use a shorter one",
                           longest_text >> 10));
      }
      room -= static_cast<int>(length / 128);
      return Value::of_string({lua_tostring(lua, index), length});
    }
    case LUA_TTABLE:
      return read_table(index, depth, room);
    default:
      break;
  }
  if (!is_number(index)) {
    refuse(fmt::format("a {} cannot be kept or sent. Use numbers, strings, booleans and tables",
                       luaL_typename(lua, index)));
  }
  Sum number = to_number(index).value();
  if (std::isnan(number.constant)) refuse("NaN cannot be kept or sent. Look for 0/0");
  return Value::of_number(std::move(number));
}

Value Sandbox::read_table(int index, int depth, int& room) {
  lua_State* lua = state();
  if (depth >= most_nesting) {
    refuse(
        fmt::format("a table that is kept or sent contains itself, or nests over {} deep. "
                    "Use a flatter one",
                    most_nesting));
  }
  if (lua_getmetatable(lua, index) != 0) {
    refuse("a table with a metatable, such as `self`, cannot be kept or sent. Use a plain one");
  }
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  const int top = lua_gettop(lua);
  Value table = Value::of_items();
  for (int position = 1;; ++position) {
    lua_rawgeti(lua, index, position);
    if (lua_isnil(lua, -1)) break;  // It is also the key from which lua_next starts.
    table.items.push_back(read(top + 1, depth + 1, room));
    lua_pop(lua, 1);
  }
  for (; lua_next(lua, index) != 0; lua_pop(lua, 1)) {
    if (lua_istable(lua, top + 1)) refuse("a table cannot be a key. Use a string or a number");
    if (lua_type(lua, top + 1) == LUA_TNUMBER) {
      const double key = lua_tonumber(lua, top + 1);
      const auto items = static_cast<double>(table.items.size());
      if (key >= 1 && key <= items && key == std::floor(key)) continue;
    }
    Value key = read(top + 1, depth + 1, room);
    if (!key.number.is_constant()) refuse_time("using a time as a table's key");
    table.fields.emplace_back(std::move(key), read(top + 2, depth + 1, room));
  }
  sort_fields(table);
  return table;
}

std::optional<std::string> Sandbox::to_string(int index) {
  lua_State* lua = state();
  if (lua_isstring(lua, index) == 0) {
    if (!is_number(index)) return std::nullopt;
    const Sum time = to_number(index).value();
    if (std::abs(time.constant) >= 1e14)
      refuse_time(
          "writing a time of over 14 digits, which Lua rounds unless string.format has %d,");
    return to_text(time);
  }
  lua_pushvalue(lua, index);  // lua_tolstring changes a number in place.
  std::size_t length = 0;
  const char* text = lua_tolstring(lua, -1, &length);
  std::string result(text, length);
  lua_pop(lua, 1);
  return result;
}

}  // namespace locksim::lua

// `next` and `pairs`. Keys come in sorted order, so that no result depends on a hash. Tokens and
// times cannot be sorted, so a table whose keys hold one is gone through in any order.

#include <algorithm>

#include "models/lua/library.hpp"

namespace locksim::lua {
namespace {

constexpr int table_index = 1;
constexpr int previous_index = 2;

/// A key's place in the order of `next`: numbers, then strings, then booleans.
struct KeyRank {
  int type = -1;
  double number = 0;
  std::string masked_text;
  std::string_view text;
  auto operator<=>(const KeyRank&) const = default;
};

KeyRank rank_of(Sandbox& lua, int index) {
  lua_State* state = lua.state();
  switch (lua_type(state, index)) {
    case LUA_TNIL:
      return {};
    case LUA_TNUMBER:
      return {.type = 0, .number = lua_tonumber(state, index)};
    case LUA_TSTRING: {
      const std::string_view text = text_argument(state, index);
      return {.type = 1, .masked_text = masked(text), .text = text};
    }
    case LUA_TBOOLEAN:
      return {.type = 2 + lua_toboolean(state, index)};
    default:
      if (lua.is_number(index)) lua.refuse_time("using a time as a table's key");
      lua.refuse("keys that are tables or functions have no fixed order. Use strings or numbers");
  }
}

/// Pushes the table's least key after the previous one, or nil. Returns whether a key holds a mark.
bool push_next_sorted(Sandbox& lua) {
  lua_State* state = lua.state();
  const KeyRank previous = rank_of(lua, previous_index);
  std::optional<KeyRank> best;
  lua_pushnil(state);
  const int result = lua_gettop(state);
  int keys = 0;
  bool marked = false;
  for (lua_pushnil(state); lua_next(state, table_index) != 0; lua_pop(state, 1), ++keys) {
    KeyRank rank = rank_of(lua, -2);
    marked = marked || has_marks(rank.text);
    if (rank <= previous || (best && rank >= *best)) continue;
    best = std::move(rank);
    lua_pushvalue(state, -2);
    lua_replace(state, result);
  }
  if (keys > 100) lua.spend(keys / 10.0);
  return marked;
}

/// Pushes a list of the table's keys, in an order that the oracle picks.
void push_shuffled_keys(Sandbox& lua) {
  lua_State* state = lua.state();
  std::vector<std::pair<KeyRank, Value>> keys;
  for (lua_pushnil(state); lua_next(state, table_index) != 0; lua_pop(state, 1)) {
    keys.emplace_back(rank_of(lua, -2), lua.to_value(-2));
  }
  std::ranges::sort(keys, {}, &std::pair<KeyRank, Value>::first);
  std::vector<std::string> names;
  names.reserve(keys.size());
  for (const auto& key : keys) names.push_back(encode(key.second));
  Value list = Value::of_items();
  for (const std::size_t index : lua.pick_order(names)) list.items.push_back(keys[index].second);
  lua.push(list);
}

/// The place of the value at `key` in the list at `list`, or 0.
int place_in_list(Sandbox& lua, int list, int key) {
  lua_State* state = lua.state();
  auto place = static_cast<int>(lua_objlen(state, list));
  lua.spend(place / 10.0);
  for (; place > 0; --place) {
    lua_rawgeti(state, list, place);
    const bool same = lua_rawequal(state, -1, key) != 0;
    lua_pop(state, 1);
    if (same) break;
  }
  return place;
}

bool lists_every_key(Sandbox& lua, int list) {
  lua_State* state = lua.state();
  for (lua_pushnil(state); lua_next(state, table_index) != 0; lua_pop(state, 1)) {
    if (place_in_list(lua, list, lua_gettop(state) - 1) > 0) continue;
    lua_pop(state, 2);
    return false;
  }
  return true;
}

/// Pushes the list of keys that this run follows for the table; nil if their order is sorted.
/// As in Lua, a table keeps its order until a key is added.
void push_key_order(Sandbox& lua, bool marked) {
  lua_State* state = lua.state();
  lua.push_key_orders();
  const int orders = lua_gettop(state);
  lua_pushvalue(state, table_index);
  lua_rawget(state, orders);
  const bool starting = lua_isnil(state, previous_index);
  if (lua_isnil(state, -1) ? marked : starting && !lists_every_key(lua, orders + 1)) {
    lua_pop(state, 1);
    marked ? push_shuffled_keys(lua) : lua_pushnil(state);
    lua_pushvalue(state, table_index);
    lua_pushvalue(state, -2);
    lua_rawset(state, orders);
  }
  lua_remove(state, orders);
}

int next_in_order(Sandbox& lua) {
  lua_State* state = lua.state();
  luaL_checktype(state, table_index, LUA_TTABLE);
  lua_settop(state, previous_index);
  if (luaL_getmetafield(state, table_index, "__contents") != 0) {
    lua_pushvalue(state, table_index);
    lua.call(1, 1);
    luaL_checktype(state, -1, LUA_TTABLE);
    lua_replace(state, table_index);
  }
  const int key = previous_index + 1;
  const int list = key + 1;
  push_key_order(lua, push_next_sorted(lua));
  const bool sorted = lua_isnil(state, list);
  // A key that has been removed in the meantime is passed over.
  for (int place = sorted ? 0 : place_in_list(lua, list, previous_index);;) {
    if (!sorted) {
      lua_rawgeti(state, list, ++place);
      lua_replace(state, key);
    }
    lua_settop(state, list);
    lua_pushvalue(state, key);
    if (lua_isnil(state, key)) return 1;
    lua_pushvalue(state, key);
    lua_rawget(state, table_index);
    if (!lua_isnil(state, -1)) return 2;
  }
}

}  // namespace

void open_iteration(Sandbox& lua) {
  lua.set_function("next", [&lua](lua_State*) { return next_in_order(lua); });
  lua_getfield(lua.state(), -1, "next");
  lua.set_function("pairs", [&lua, next = lua.keep()](lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    lua.push_kept(next);
    lua_pushvalue(state, 1);
    lua_pushnil(state);
    return 3;
  });
}

}  // namespace locksim::lua

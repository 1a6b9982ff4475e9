#include "models/program/kept_tables.hpp"

#include <span>

#include "models/program/reachable.hpp"

namespace locksim::program {
namespace {

constexpr const char* path_field = "\nkept at";

}  // namespace

KeptTables::KeptTables(lua::Sandbox& lua, MemoryView& memory) : lua_(lua) {
  lua_State* state = lua_.state();
  memory.push_tables();
  for (int place = 1; place < static_cast<int>(lua_objlen(state, -1)); place += 2) {
    lua_rawgeti(state, -1, place);
    Value path = lua_.to_value(-1);
    lua_rawgeti(state, -2, place + 1);
    lua_.to_value(-1);  // Refuses cycles and what is too deep.
    add(path);
    lua_pop(state, 2);
  }
  lua_pop(state, 1);
}

/// Takes in the table on top of the stack, and those inside it.
void KeptTables::add(Value& path) {
  lua_State* state = lua_.state();
  paths_.emplace(lua_topointer(state, -1), path);
  luaL_checkstack(state, LUA_MINSTACK, nullptr);
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
    if (!lua_istable(state, -1)) continue;
    path.items.push_back(lua_.to_value(-2));
    add(path);
    path.items.pop_back();
  }
}

Value KeptTables::path_of(int index) const {
  const auto found = paths_.find(lua_topointer(lua_.state(), index));
  return found == paths_.end() ? Value() : found->second;
}

Value KeptTables::to_passed(int index) {
  lua_State* state = lua_.state();
  if (Value path = path_of(index); !path.is_nil()) return Value().set(path_field, std::move(path));
  Value value = lua_.to_value(index);
  std::set<const void*> seen;
  lua_pushvalue(state, index);
  visit_reachable(state, seen, [&] {
    if (path_of(-1).is_nil()) return;
    lua_.refuse(
        "a method is given or returns a new table that holds one of self, shared or ledger. Pass "
        "that one on its own, or a copy");
  });
  return value;
}

void require_unshared_tables(lua::Sandbox& lua, int index) {
  lua_State* state = lua.state();
  std::set<const void*> seen;
  lua_pushvalue(state, index);
  visit_reachable(state, seen, [&] {
    if (!lua_istable(state, -1) || !seen.contains(lua_topointer(state, -1))) return;
    lua.refuse("one table is kept in two places. Keep it in one, or make a copy");
  });
}

void push_passed(lua::Sandbox& lua, MemoryView& memory, const Value& value) {
  const std::vector<Value>& path = value[path_field].items;
  if (path.empty()) return lua.push(value);
  memory.push_field(static_cast<int>(path[0].number.constant), path[1].text);
  for (const Value& key : std::span(path).subspan(2)) {
    lua.push(key);
    lua_rawget(lua.state(), -2);
    lua_remove(lua.state(), -2);
  }
}

}  // namespace locksim::program

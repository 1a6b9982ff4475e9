#include "models/program/kept_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "sim/text/text.hpp"

namespace locksim::program {
namespace {

constexpr const char* path_field = "\nkept at";

/// Pushes the key of each table directly inside `table` in turn, for `take` to pop.
template <class Table, class Take>
void for_each_inner_table(lua::Sandbox& lua, Table& table, const Take& take) {
  const auto visit = [&](const Value& key, Table& inner) {
    if (inner.kind != Value::Kind::table) return;
    lua.push(key);
    take(inner);
  };
  double place = 0;
  for (Table& item : table.items) visit(Value::of_number(++place), item);
  for (auto& field : table.fields) visit(field.first, field.second);
}

/// A path as Lua would write it.
std::string shown(const Value& path) {
  const Sum& memory = path.items[0].number;
  std::string text = memory == shared_memory   ? "shared"
                     : memory == ledger_memory ? "ledger"
                                               : "self";
  for (const Value& key : std::span(path.items).subspan(1)) {
    const bool is_name = !key.text.empty() && !has_marks(key.text);
    text += is_name ? "." + printable(key.text) : "[...]";
  }
  return text;
}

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

KeptTables::KeptTables(lua::Sandbox& lua, int index) : lua_(lua) {
  Value path = Value::of_items({Value::of_number(0)});
  lua_pushvalue(lua_.state(), index);
  if (lua_istable(lua_.state(), -1)) add(path);
  lua_pop(lua_.state(), 1);
}

/// Takes in the table on top of the stack, and those inside it.
void KeptTables::add(Value& path) {
  lua_State* state = lua_.state();
  if (const auto [known, is_new] = paths_.emplace(lua_topointer(state, -1), path); !is_new) {
    shared_.insert({shown(known->second), shown(path)});
    return;
  }
  luaL_checkstack(state, LUA_MINSTACK, nullptr);
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
    if (!lua_istable(state, -1)) continue;
    path.items.push_back(lua_.to_value(-2));
    add(path);
    path.items.pop_back();
  }
}

void KeptTables::require_unshared() const {
  if (shared_.empty()) return;
  lua_.refuse(fmt::format("one table is kept in two places ({}). Keep it in one, or make a copy",
                          fmt::join(shared_, ", ")));
}

Value KeptTables::path_of(int index) const {
  const auto found = paths_.find(lua_topointer(lua_.state(), index));
  return found == paths_.end() ? Value() : found->second;
}

Value KeptTables::to_passed(int index) {
  Value value = lua_.to_value(index);
  lua_pushvalue(lua_.state(), index);
  refer_to_kept(value);
  return value;
}

/// Pops the Lua value that `value` was read from.
void KeptTables::refer_to_kept(Value& value) {
  if (Value path = path_of(-1); !path.is_nil()) {
    value = Value().set(path_field, std::move(path));
  } else {
    for_each_inner_table(lua_, value, [&](Value& inner) {
      lua_rawget(lua_.state(), -2);
      refer_to_kept(inner);
    });
  }
  lua_pop(lua_.state(), 1);
}

void push_passed(lua::Sandbox& lua, MemoryView& memory, const Value& value) {
  const std::vector<Value>& path = value[path_field].items;
  if (path.empty()) {
    lua.push(value);
    return for_each_inner_table(lua, value, [&](const Value& inner) {
      push_passed(lua, memory, inner);
      lua_rawset(lua.state(), -3);
    });
  }
  memory.push_field(static_cast<int>(path[0].number.constant), path[1].text);
  for (const Value& key : std::span(path).subspan(2)) {
    lua.push(key);
    lua_rawget(lua.state(), -2);
    lua_remove(lua.state(), -2);
  }
}

}  // namespace locksim::program

#include "models/program/purity.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/program/reachable.hpp"
#include "sim/text/text.hpp"

namespace locksim::program {
namespace {

constexpr int deepest = 1000;

}  // namespace

std::vector<Purity::Cell> Purity::survey() {
  std::vector<Cell> cells;
  seen_.clear();
  depth_ = 0;
  for (const auto& [file, reference] : roots_) {
    for (const char* part : {"class", "database"}) {
      lua_.start_afresh(file);
      lua_.push_kept(reference);
      lua_getfield(lua_.state(), -1, part);
      visit(file, "", cells);
      lua_pop(lua_.state(), 1);
    }
  }
  return cells;
}

/// Pops the value.
void Purity::visit(const std::string& place, const std::string& name, std::vector<Cell>& cells) {
  lua_State* state = lua_.state();
  if (++depth_ > deepest || std::ssize(cells) > lua::most_values) {
    lua_.refuse("this file keeps too much in its locals. Make its tables smaller");
  }
  luaL_checkstack(state, LUA_MINSTACK, nullptr);
  const int value = lua_gettop(state);
  cells.push_back({place, name, identity(lua_).substr(0, lua::longest_text)});
  if (lua_istable(state, value) && seen_.insert(lua_topointer(state, value)).second) {
    for (lua_pushnil(state); lua_next(state, value) != 0;) {
      const bool named = name.empty() && lua_type(state, -2) == LUA_TSTRING;
      visit(place, named ? lua_tostring(state, -2) : name, cells);
      lua_pushvalue(state, -1);
      visit(place, name, cells);
    }
    if (lua_getmetatable(state, value) != 0) visit(place, name, cells);
    cells.push_back({place, name, "end"});
  } else if (lua_isfunction(state, value) && seen_.insert(lua_topointer(state, value)).second) {
    lua_Debug function;
    lua_pushvalue(state, value);
    lua_getinfo(state, ">S", &function);
    if (function.source[0] == '@') {
      const std::string defined = fmt::format("{}:{}", function.source + 1, function.linedefined);
      for (int index = 1; const char* local = lua_getupvalue(state, value, index); ++index) {
        visit(defined, local, cells);
      }
    }
  }
  lua_settop(state, value - 1);
  --depth_;
}

void Purity::verify() {
  const std::vector<Cell> cells = survey();
  const auto [now, before] = std::ranges::mismatch(cells, baseline_);
  if (now == cells.end() || before == baseline_.end()) return;
  const Cell& cell = now->name.empty() ? *before : *now;
  throw InputError(fmt::format(
      "{}: {} lives outside the methods, and a method changed it. Keep state in `self`, or in "
      "`shared` for a whole process",
      cell.place, in_quotes(cell.name)));
}

}  // namespace locksim::program

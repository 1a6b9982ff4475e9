// Lua orders two strings without asking any metamethod, which would silently go wrong for tokens
// and times. So `a < b` is compiled as `a < ORDERED .. b`. That is `b` itself, unless `b` is a
// string: then it is a stand-in object, which does have a metamethod.

#include <fmt/format.h>

#include <algorithm>

#include "models/lua/library.hpp"

namespace locksim::lua {
namespace {

constexpr const char* order_guard = "_ORDERED";

/// The length of the long string that opens `text`, or 0.
std::size_t long_string_length(std::string_view text) {
  if (!text.starts_with('[')) return 0;
  const std::size_t bracket = text.find_first_not_of('=', 1);
  if (bracket == std::string_view::npos || text[bracket] != '[') return 0;
  const std::size_t end = text.find("]" + std::string(bracket - 1, '=') + "]");
  return end == std::string_view::npos ? text.size() : end + bracket + 1;
}

/// The length of the comment or string that opens `text`, or 0.
std::size_t quoted_length(std::string_view text) {
  if (text.starts_with("--")) {
    const std::size_t length = long_string_length(text.substr(2));
    return length > 0 ? length + 2 : std::min(text.find_first_of("\r\n"), text.size());
  }
  if (text[0] != '"' && text[0] != '\'') return long_string_length(text);
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

}  // namespace

std::string guard_comparisons(std::string_view source) {
  std::string guarded;
  while (!source.empty()) {
    const bool compares = source[0] == '<' || source[0] == '>';
    const std::size_t length = compares ? (source.substr(1).starts_with('=') ? 2 : 1)
                                        : std::max<std::size_t>(quoted_length(source), 1);
    guarded += source.substr(0, length);
    if (compares) guarded += fmt::format(" {} .. ", order_guard);
    source.remove_prefix(length);
  }
  return guarded;
}

void Sandbox::open_string_order() {
  lua_State* lua = state();
  push_kept(new_time_);
  push_kept(time_type_);
  lua_call(lua, 1, 1);
  stand_in_ = keep();
  lua_newuserdata(lua, 0);
  lua_newtable(lua);
  set_function("__concat", [this](lua_State* caller) {
    if (lua_type(caller, 2) != LUA_TSTRING) return 1;
    stood_for_ = text_argument(caller, 2);
    push_kept(stand_in_);
    return 1;
  });
  lua_setmetatable(lua, -2);
  set_global(order_guard);
}

std::optional<int> Sandbox::order_of_strings() {
  lua_State* lua = state();
  push_kept(stand_in_);
  const int place = lua_rawequal(lua, 1, -1) != 0 ? 1 : 2 * lua_rawequal(lua, 2, -1);
  lua_pop(lua, 1);
  if (place == 0) return std::nullopt;
  const int other = 3 - place;
  if (lua_type(lua, other) != LUA_TSTRING) {
    refuse(fmt::format("attempt to compare {} with string",
                       is_number(other) ? "number" : luaL_typename(lua, other)));
  }
  const std::string_view text = text_argument(lua, other);
  if (has_time(text) || has_time(stood_for_))
    refuse_time("ordering times as text, without tonumber,");
  if (has_token(text) || has_token(stood_for_)) {
    refuse("this depends on the order of tokens, which have none. Compare them with ==");
  }
  spend(static_cast<double>(stood_for_.size()) / 64);
  return other == 1 ? text.compare(stood_for_) : std::string_view(stood_for_).compare(text);
}

}  // namespace locksim::lua

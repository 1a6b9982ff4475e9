#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/lua/library.hpp"
#include "models/lua/lua_pattern.hpp"

namespace locksim::lua {
namespace {

constexpr double matcher_steps_per_instruction = 100;

/// Also takes a time, as `..` would write it.
std::string_view string_argument(Sandbox& lua, int index) {
  if (lua.is_unknown(index)) {
    lua.push_string(lua.to_string(index).value());
    lua_replace(lua.state(), index);
  }
  return text_argument(lua.state(), index);
}

enum class Side : std::uint8_t { before, after };

/// The offset in `text` of one side of the real byte that an argument names, unless that may be
/// inside a mark.
std::optional<std::size_t> offset_argument(Sandbox& lua, std::string_view text, int index,
                                           Side side) {
  Length position = lua.to_length(index);
  position.bytes = std::trunc(position.bytes);
  const bool from_end = position.most() < 0;
  if (!from_end && position.least() < 0) lua.refuse_length(position);
  if (from_end) position = position + Length::of(text) + Length{1};
  lua.spend(static_cast<double>(text.size()));
  return offset_after(text, position - Length{side == Side::before ? 1.0 : 0.0});
}

/// The part of argument 1 that the real positions in arguments 2 and 3 select. It is exactly
/// `within` if both its ends are certain.
Fragment selected_part(Sandbox& lua) {
  const std::string_view text = string_argument(lua, 1);
  const auto begin = offset_argument(lua, text, 2, Side::before);
  const auto end =
      lua_isnoneornil(lua.state(), 3) ? text.size() : offset_argument(lua, text, 3, Side::after);
  const std::size_t first = begin.value_or(0);
  const std::size_t last = std::max(first, end.value_or(text.size()));
  return {std::string(text.substr(first, last - first)), begin.has_value(), end.has_value(),
          lua.place()};
}

bool has_plain_arguments(Sandbox& lua) {
  return !has_marks(string_argument(lua, 1)) && !lua.is_unknown(2) && !lua.is_unknown(3);
}

void open_cutting(Sandbox& lua) {
  lua.set_function("len", [&lua](lua_State*) {
    lua.push_length_of(string_argument(lua, 1));
    return 1;
  });
  wrap(lua, "sub", [&lua](int standard) {
    if (has_plain_arguments(lua)) return call_kept(lua, standard);
    Fragment part = selected_part(lua);
    part.from_start&& part.to_end ? lua.push_string(part.within)
                                  : lua.push_fragment(std::move(part));
    return 1;
  });
  guard(lua, "byte", [&lua](lua_State* state) {
    if (has_plain_arguments(lua)) return;
    lua_settop(state, 3);
    for (const int index : {2, 3}) {
      if (!lua_isnil(state, index)) continue;
      index == 2 ? lua_pushinteger(state, 1) : lua_pushvalue(state, 2);
      lua_replace(state, index);
    }
    const Fragment part = selected_part(lua);
    if (has_marks(part.within) || !part.from_start || !part.to_end) {
      lua.refuse_spelling(part.within, "reading these bytes");
    }
    lua_settop(state, 0);
    lua.push_string(part.within);
    lua_pushinteger(state, 1);
    lua_pushinteger(state, -1);
  });
}

enum class Search : std::uint8_t { find, match, gmatch, gsub };

void charge_for_matching(Sandbox& lua, double steps) {
  if (steps / matcher_steps_per_instruction > most_instructions) {
    lua.refuse("this pattern could take too long on this text. Anchor it with ^, or split it up");
  }
  lua.spend(steps / matcher_steps_per_instruction);
}

/// Turns the positions among the results of `find` or `match` into real ones.
void resolve_positions(Sandbox& lua, std::string_view text, Search search) {
  lua_State* state = lua.state();
  for (int index = 1; index <= lua_gettop(state); ++index) {
    if (lua_type(state, index) != LUA_TNUMBER) continue;
    const int ahead = search == Search::find && index == 2 ? 0 : 1;
    const auto offset = static_cast<std::size_t>(lua_tointeger(state, index) - ahead);
    lua.push_length(Length::of(text.substr(0, offset)) + Length{static_cast<double>(ahead)});
    lua_replace(state, index);
  }
}

int run_search(Sandbox& lua, int standard, Search search) {
  lua_State* state = lua.state();
  const bool plain_arguments = has_plain_arguments(lua);
  const std::string_view pattern = string_argument(lua, 2);
  const std::size_t size = lua_objlen(state, 1);
  const bool plain = search == Search::find && lua_toboolean(state, 4) != 0;
  const bool anchored = search != Search::gmatch && pattern.starts_with('^');
  charge_for_matching(lua, plain ? static_cast<double>(size * pattern.size())
                                 : worst_matching_steps(size, pattern, anchored));
  if (plain_arguments && !has_marks(pattern)) return call_kept(lua, standard);

  const std::string text(text_argument(state, 1));
  const bool once = search == Search::find || search == Search::match;
  std::size_t start = 0;
  if (once && !lua_isnoneornil(state, 3)) {
    const auto offset = offset_argument(lua, text, 3, Side::before);
    if (!offset) lua.refuse_spelling(text, "starting a search here");
    start = *offset;
    lua_pushinteger(state, static_cast<lua_Integer>(start) + 1);
    lua_replace(state, 3);
  }
  std::size_t most = once ? 1 : size + 1;
  if (search == Search::gsub && !lua_isnoneornil(state, 4))
    most = std::max(luaL_checkint(state, 4), 0);
  const auto items = plain ? plain_pattern(pattern) : read_pattern(pattern, anchored);
  const bool gives_positions = !once && pattern.find("()") != std::string_view::npos;
  lua.spend(static_cast<double>(size));
  if (!items || gives_positions || !count_matches(*items, text.substr(start), most)) {
    lua.refuse_spelling(text + std::string(pattern), "what this pattern matches");
  }
  const int results = call_kept(lua, standard);
  if (once) resolve_positions(lua, text, search);
  return results;
}

/// Only tokens and times may bring in the bytes of a mark.
void require_utf8(Sandbox& lua, std::string_view made) {
  if (has_marks(made)) lua.refuse("this string is not UTF-8. Use plain text");
}

std::string format_time(Sandbox& lua, const Sum& time, std::string_view directive) {
  if (directive == "%d" || directive == "%i") return to_text(lua.floor(time));
  if (directive == "%f" && (time * 1e6).whole) return to_text(time);
  const bool fixed = directive.size() == 4 && directive[1] == '.' && directive[3] == 'f';
  if (fixed && (time * std::pow(10, directive[2] - '0')).whole) return to_text(time);
  lua.refuse_time(fmt::format("formatting a time with {}", directive));
}

std::string format_one(Sandbox& lua, int standard, std::string_view directive, int index) {
  lua_State* state = lua.state();
  luaL_checkany(state, index);
  const char conversion = directive.back();
  if (conversion == 'p') lua.refuse("addresses differ from run to run. Use %s");
  const bool as_text = conversion == 's' || conversion == 'q';
  if (const auto number = lua.to_number(index); !as_text && number && !number->is_constant()) {
    return format_time(lua, *number, directive);
  }
  lua.push_kept(standard);
  lua_pushlstring(state, directive.data(), directive.size());
  as_text ? push_as_text(lua, index) : lua_pushvalue(state, index);
  if (as_text && has_marks(text_argument(state, -1)) && directive.size() > 2) {
    lua.refuse_spelling(text_argument(state, -1), fmt::format("formatting with {}", directive));
  }
  lua.call(2, 1);
  std::string result(text_argument(state, -1));
  lua_pop(state, 1);
  if (!as_text) require_utf8(lua, result);
  return result;
}

int format(Sandbox& lua, int standard) {
  std::string_view rest = text_argument(lua.state(), 1);
  std::string result;
  for (int index = 2; !rest.empty() && result.size() <= largest_object;) {
    std::size_t length = std::min(rest.find('%'), rest.size());
    if (length > 0) {
      result += rest.substr(0, length);
    } else {
      length = std::min(rest.find_first_not_of("-+ #.0123456789", 1), rest.size() - 1) + 1;
      const std::string_view directive = rest.substr(0, length);
      result += directive == "%%" ? "%" : format_one(lua, standard, directive, index++);
    }
    rest.remove_prefix(length);
  }
  lua.push_string(result);
  return 1;
}

}  // namespace

void open_string(Sandbox& lua) {
  keep_only(lua, {"byte", "char", "find", "format", "gmatch", "gsub", "lower", "match", "rep",
                  "reverse", "sub", "upper"});
  open_cutting(lua);
  wrap(lua, "format", [&lua](int standard) { return format(lua, standard); });
  for (const auto& entry : {std::pair{"find", Search::find},
                            {"match", Search::match},
                            {"gmatch", Search::gmatch},
                            {"gsub", Search::gsub}}) {
    wrap(lua, entry.first,
         [&lua, search = entry.second](int standard) { return run_search(lua, standard, search); });
  }
  for (const char* name : {"lower", "upper"}) {
    guard(lua, name, [&lua](lua_State*) {
      const std::string_view text = string_argument(lua, 1);
      if (has_token(text)) lua.refuse_spelling({}, "changing the case");
    });
  }
  guard(lua, "reverse", [&lua](lua_State*) {
    const std::string_view text = string_argument(lua, 1);
    if (has_marks(text)) lua.refuse_spelling(text, "reversing a string");
  });
  wrap(lua, "char", [&lua](int standard) {
    call_kept(lua, standard);
    require_utf8(lua, text_argument(lua.state(), 1));
    return 1;
  });
  guard(lua, "rep",
        [&lua](lua_State* state) { lua.spend(std::max(0.0, luaL_checknumber(state, 2)) / 100); });
}

}  // namespace locksim::lua

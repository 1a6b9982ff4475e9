#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/lua/library.hpp"

namespace locksim::lua {
namespace {

constexpr double matcher_steps_per_instruction = 100;

std::string_view whole_text(Sandbox& lua, int index) {
  if (has_time(lua.to_string(index).value_or("")))
    lua.refuse_time("looking inside a time's digits");
  return text_argument(lua.state(), index);
}

/// The place of the `]` that closes the set that opens at `i`. Its first member may be a `]`.
std::size_t end_of_set(std::string_view pattern, std::size_t i) {
  i += pattern.substr(i + 1).starts_with('^') ? 2 : 1;
  while (i < pattern.size()) {
    i += pattern[i] == '%' ? 2 : 1;
    if (i < pattern.size() && pattern[i] == ']') break;
  }
  return i;
}

/// The most steps that Lua's matcher can take: it cannot be interrupted once it has begun.
double worst_matching_steps(std::size_t length, std::string_view pattern, bool anchored) {
  double steps = static_cast<double>(pattern.size()) + 1;
  double loops = 0;
  // The ways to share the text among n loops are (length + n) choose n.
  const auto add_loop = [&] {
    loops += 1;
    steps *= (static_cast<double>(length) + loops) / loops;
  };
  if (!anchored) add_loop();
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '%') {
      const char escaped = ++i < pattern.size() ? pattern[i] : '\0';
      if (escaped == 'b' || (escaped >= '1' && escaped <= '9')) add_loop();
      if (escaped == 'b') i += 2;
    } else if (pattern[i] == '[') {
      i = end_of_set(pattern, i);
    } else if (pattern[i] == '?') {
      steps *= 2;
    } else if (pattern[i] == '*' || pattern[i] == '+' || pattern[i] == '-') {
      add_loop();
    }
  }
  return steps;
}

void guard_pattern(Sandbox& lua, const char* name) {
  guard(lua, name, [&lua, function = std::string_view(name)](lua_State* state) {
    const std::string_view text = whole_text(lua, 1);
    const std::string_view pattern = whole_text(lua, 2);
    const bool plain = function == "find" && lua_toboolean(state, 4) != 0;
    const auto uses = [&](const char* part) {
      return pattern.find(part) != std::string_view::npos;
    };
    if (!plain && has_token(text) && (uses("%w") || uses("%x"))) {
      lua.refuse("a token has no letters or digits to match. Match it with `.` or `[^:]`");
    }
    const bool anchored = function != "gmatch" && pattern.starts_with('^');
    const double steps = plain ? static_cast<double>(text.size() * pattern.size())
                               : worst_matching_steps(text.size(), pattern, anchored);
    if (steps / matcher_steps_per_instruction > most_instructions) {
      lua.refuse("this pattern could take too long on this text. Anchor it with ^, or split it up");
    }
    lua.spend(steps / matcher_steps_per_instruction);
  });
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
  if (as_text && directive.size() > 2) whole_text(lua, lua_gettop(state));
  if (as_text) luaL_checkstring(state, -1);
  lua.call(2, 1);
  std::string result(text_argument(state, -1));
  lua_pop(state, 1);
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
  lua_getfield(lua.state(), -1, "format");
  const int standard_format = lua.keep();
  keep_only(lua, {"byte", "char", "find", "gmatch", "gsub", "len", "lower", "match", "rep",
                  "reverse", "sub", "upper"});
  lua.set_function("format",
                   [&lua, standard_format](lua_State*) { return format(lua, standard_format); });
  for (const char* name : {"find", "gmatch", "gsub", "match"}) guard_pattern(lua, name);
  for (const char* name : {"len", "sub"}) {
    guard(lua, name, [&lua](lua_State*) { whole_text(lua, 1); });
  }
  for (const char* name : {"byte", "reverse"}) {
    guard(lua, name, [&lua](lua_State*) {
      if (has_token(whole_text(lua, 1)))
        lua.refuse("a token has no bytes to read. Compare it with ==");
    });
  }
  guard(lua, "rep",
        [&lua](lua_State* state) { lua.spend(std::max(0.0, luaL_checknumber(state, 2)) / 100); });
}

}  // namespace locksim::lua

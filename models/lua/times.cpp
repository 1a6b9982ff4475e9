// Times as Lua numbers. Each is a cdata object, because that is the only type that LuaJIT will
// compare with a number.

#include <fmt/format.h>

#include <cmath>

#include "models/lua/library.hpp"

namespace locksim::lua {
namespace {

constexpr int cdata_type = LUA_TTHREAD + 2;
constexpr double largest_factor = 1e9;

using Operator = Sum (*)(Sandbox&, const Sum&, const Sum&);

Sum add(Sandbox& /*lua*/, const Sum& left, const Sum& right) { return left + right; }
Sum subtract(Sandbox& /*lua*/, const Sum& left, const Sum& right) { return left - right; }
Sum negate(Sandbox& /*lua*/, const Sum& left, const Sum& /*right*/) { return left * -1; }

Sum multiply(Sandbox& lua, const Sum& left, const Sum& right) {
  if (left.is_constant()) return right * left.constant;
  if (!right.is_constant()) lua.refuse_time("multiplying two times");
  return left * right.constant;
}

Sum divide(Sandbox& lua, const Sum& left, const Sum& right) {
  if (!right.is_constant()) lua.refuse_time("dividing by a time");
  return left / right.constant;
}

Sum modulo(Sandbox& lua, const Sum& left, const Sum& right) {
  if (!right.is_constant() || !right.whole || !left.whole || right.constant < 1 ||
      right.constant > largest_factor) {
    lua.refuse_time("this remainder of a time");
  }
  return lua.oracle().remainder(left, static_cast<Millis>(right.constant));
}

Sum power(Sandbox& lua, const Sum& /*left*/, const Sum& /*right*/) {
  lua.refuse_time("a power of a time");
}

const char* type_name(Sandbox& lua, int index) {
  return lua.is_number(index) ? "number" : luaL_typename(lua.state(), index);
}

Sum operand(Sandbox& lua, int index) {
  if (auto number = lua.to_number(index)) return *number;
  if (has_time(lua.to_string(index).value_or(""))) lua.refuse_time("joining digits to a time");
  lua.refuse(fmt::format("attempt to perform arithmetic on a {} value", type_name(lua, index)));
}

// Strings get these too, so that one that spells a time is coerced like one that spells a number.
void set_arithmetic(Sandbox& lua) {
  const std::pair<const char*, Operator> operators[] = {
      {"__add", add},    {"__sub", subtract}, {"__mul", multiply}, {"__div", divide},
      {"__mod", modulo}, {"__pow", power},    {"__unm", negate}};
  for (const auto& entry : operators) {
    lua.set_function(entry.first, [&lua, apply = entry.second](lua_State*) {
      lua.push_number(apply(lua, operand(lua, 1), operand(lua, 2)));
      return 1;
    });
  }
}

bool in_order(Sandbox& lua, bool or_equal) {
  if (!lua.is_number(1) || !lua.is_number(2)) {
    lua.refuse(fmt::format("attempt to compare {} with {}", type_name(lua, 1), type_name(lua, 2)));
  }
  const Sum left = operand(lua, 1);
  const Sum right = operand(lua, 2);
  if (std::isnan(left.constant) || std::isnan(right.constant)) return false;
  return or_equal ? lua.oracle().at_most(left, right) : lua.oracle().less(left, right);
}

bool has_time_key(lua_State* state, int depth) {
  if (!lua_istable(state, -1)) return false;
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
    if (lua_type(state, -2) == cdata_type || (depth > 1 && has_time_key(state, depth - 1))) {
      lua_pop(state, 2);
      return true;
    }
  }
  return false;
}

}  // namespace

void Sandbox::open_time_type() {
  lua_State* lua = state();
  lua_pushliteral(lua, "");
  lua_getmetatable(lua, -1);
  set_arithmetic(*this);

  lua_pushcfunction(lua, luaopen_ffi);
  lua_call(lua, 0, 1);
  lua_getfield(lua, -1, "new");
  new_time_ = keep();
  lua_getfield(lua, -1, "typeof");
  lua_pushliteral(lua, "char");
  lua_call(lua, 1, 1);
  lua_pushvalue(lua, -1);
  time_type_ = keep();

  // All cdata share one metatable. Replacing it also puts the whole FFI out of reach.
  lua_newtable(lua);
  set_arithmetic(*this);
  for (const bool or_equal : {false, true}) {
    set_function(or_equal ? "__le" : "__lt", [this, or_equal](lua_State* caller) {
      const std::optional<int> order = order_of_strings();
      const bool ordered = order ? *order < (or_equal ? 1 : 0) : in_order(*this, or_equal);
      lua_pushboolean(caller, static_cast<int>(ordered));
      return 1;
    });
  }
  set_function("__eq", [this](lua_State* caller) {
    const bool equal =
        is_number(1) && is_number(2) && oracle().equal(operand(*this, 1), operand(*this, 2));
    lua_pushboolean(caller, static_cast<int>(equal));
    return 1;
  });
  set_function("__concat", [this](lua_State*) {
    const auto left = to_string(1);
    const auto right = to_string(2);
    if (!left || !right) {
      refuse(fmt::format("attempt to concatenate a {} value", type_name(*this, left ? 2 : 1)));
    }
    push_string(*left + *right);
    return 1;
  });
  lua_setmetatable(lua, -2);
  lua_newtable(lua);
  time_objects_ = keep();
}

void Sandbox::forget_times() {
  spelled_times_.clear();
  if (times_.empty()) return;
  times_.clear();
  lua_newtable(state());
  lua_rawseti(state(), LUA_REGISTRYINDEX, time_objects_);
}

void Sandbox::push_number(const Sum& number) {
  lua_State* lua = state();
  if (number.is_constant() || !std::isfinite(number.constant)) {
    return lua_pushnumber(lua, number.constant);
  }
  for (const sim::Summand& part : number.parts) {
    if (std::abs(part.weight) > largest_factor) refuse_time("scaling a time by so much");
  }
  push_kept(new_time_);
  push_kept(time_type_);
  lua_call(lua, 1, 1);
  push_kept(time_objects_);
  lua_pushvalue(lua, -2);
  lua_pushinteger(lua, static_cast<lua_Integer>(times_.size()));
  times_.push_back(number);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
}

Sum Sandbox::first_equal(const Sum& time) {
  for (const Sum& earlier : spelled_times_) {
    const bool comparable =
        time.instant_weight() != 0 && time.instant_weight() == earlier.instant_weight();
    if (earlier == time || (comparable && oracle().equal(earlier, time))) return earlier;
  }
  spend(static_cast<double>(spelled_times_.size()));
  return spelled_times_.emplace_back(time);
}

void Sandbox::push_string(std::string_view text) {
  if (!has_time(text)) return lua_pushlstring(state(), text.data(), text.size());
  std::string unified;
  while (!text.empty()) {
    // A time mark begins and ends with the same byte.
    const bool opens = has_time(text.substr(0, 1));
    const std::size_t close = opens ? text.find(text[0], 1) : std::string_view::npos;
    const std::string_view piece = text.substr(0, close == std::string_view::npos ? 1 : close + 1);
    const auto time = piece.size() > 1 ? as_time(piece) : std::nullopt;
    unified += time ? to_text(first_equal(*time)) : piece;
    text.remove_prefix(piece.size());
  }
  lua_pushlstring(state(), unified.data(), unified.size());
}

bool Sandbox::is_number(int index) {
  const int type = lua_type(state(), index);
  return type == LUA_TNUMBER || type == cdata_type;
}

std::optional<Sum> Sandbox::to_number(int index) {
  lua_State* lua = state();
  if (lua_isnumber(lua, index) != 0) return Sum(lua_tonumber(lua, index));
  if (lua_type(lua, index) == LUA_TSTRING) return as_time(text_argument(lua, index));
  if (lua_type(lua, index) != cdata_type) return std::nullopt;
  lua_pushvalue(lua, index);
  push_kept(time_objects_);
  lua_insert(lua, -2);
  lua_rawget(lua, -2);
  if (lua_isnil(lua, -1)) {
    refuse("this is a literal such as 1LL, or a time kept outside `self`. Use a plain number");
  }
  const auto place = static_cast<std::size_t>(lua_tointeger(lua, -1));
  lua_pop(lua, 2);
  return times_.at(place);
}

Sum Sandbox::floor(const Sum& number) {
  if (number.is_constant()) return std::floor(number.constant);
  try {
    return oracle().floor(number);
  } catch (const NeedsPlainTime&) {
    refuse_time("this rounding of a time");
  }
}

// Indexing runs no metamethod for a key, so the locals are searched whenever a function ends.
void Sandbox::refuse_time_keys(int levels) {
  if (times_.empty()) return;
  lua_State* lua = state();
  if (lua_checkstack(lua, LUA_MINSTACK) == 0) return;
  lua_Debug frame;
  for (int level = 0; level < levels && lua_getstack(lua, level, &frame) != 0; ++level) {
    for (int local = 1; const char* name = lua_getlocal(lua, &frame, local); ++local) {
      const bool temporary = *name == '(';
      const bool found = !temporary && has_time_key(lua, 2);
      lua_pop(lua, 1);
      if (found) refuse_time(fmt::format("using a time as a key in '{}'", name));
    }
  }
}

}  // namespace locksim::lua

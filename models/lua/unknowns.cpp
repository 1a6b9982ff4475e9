// Times and lengths as Lua numbers. Each is a cdata object, because that is the only type that
// LuaJIT will compare with a number.

#include <fmt/format.h>

#include <cmath>

#include "models/lua/library.hpp"

namespace locksim::lua {
namespace {

constexpr int cdata_type = LUA_TTHREAD + 2;
constexpr double largest_factor = 1e9;

constexpr double smallest_factor = 1e-8;
/// A Sum takes a smaller distance from a whole number for an error of rounding.
constexpr double finest_fraction = 5e-4;

using Operator = Sum (*)(Sandbox&, const Sum&, const Sum&);

Sum add(Sandbox& lua, const Sum& left, const Sum& right) {
  Sum total = left + right;
  for (const Sum* term : {&left, &right}) {
    const double fraction = std::abs(term->constant - std::round(term->constant));
    if (term->is_constant() && total.whole && fraction > smallest_factor &&
        fraction < finest_fraction) {
      lua.refuse_time("adding so small a fraction to a time");
    }
  }
  return total;
}

Sum subtract(Sandbox& lua, const Sum& left, const Sum& right) { return add(lua, left, right * -1); }
Sum negate(Sandbox& /*lua*/, const Sum& left, const Sum& /*right*/) { return left * -1; }

Sum multiply(Sandbox& lua, const Sum& left, const Sum& right) {
  if (!left.is_constant() && !right.is_constant()) lua.refuse_time("multiplying two times");
  if (!std::isfinite(left.constant + right.constant)) lua.refuse_time("scaling a time by so much");
  if (left.is_constant()) return right * left.constant;
  return left * right.constant;
}

Sum divide(Sandbox& lua, const Sum& left, const Sum& right) {
  if (!right.is_constant()) lua.refuse_time("dividing by a time");
  if (right.constant == 0) lua.refuse_time("dividing a time by zero");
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
      if (!lua.is_length(1) && !lua.is_length(2)) {
        lua.push_number(apply(lua, operand(lua, 1), operand(lua, 2)));
      } else if (apply == add || apply == subtract) {
        const Length left = lua.to_length(1);
        lua.push_length(apply == add ? left + lua.to_length(2) : left - lua.to_length(2));
      } else if (apply == negate) {
        lua.push_length(Length() - lua.to_length(1));
      } else {
        lua.refuse_length(lua.to_length(lua.is_length(1) ? 1 : 2));
      }
      return 1;
    });
  }
}

}  // namespace

void Sandbox::open_unknowns() {
  lua_State* lua = state();
  lua_pushliteral(lua, "");
  lua_getmetatable(lua, -1);
  set_arithmetic(*this);

  lua_pushcfunction(lua, luaopen_ffi);
  lua_call(lua, 0, 1);
  lua_getfield(lua, -1, "new");
  new_cdata_ = keep();
  lua_getfield(lua, -1, "typeof");
  lua_pushliteral(lua, "char");
  lua_call(lua, 1, 1);
  lua_pushvalue(lua, -1);
  cdata_type_ = keep();

  // All cdata share one metatable. Replacing it also puts the whole FFI out of reach.
  lua_newtable(lua);
  set_arithmetic(*this);
  for (const bool or_equal : {false, true}) {
    set_function(or_equal ? "__le" : "__lt", [this, or_equal](lua_State* caller) {
      lua_pushboolean(caller, static_cast<int>(operands_in_order(or_equal)));
      return 1;
    });
  }
  set_function("__eq", [this](lua_State* caller) {
    lua_pushboolean(caller, static_cast<int>(operands_equal()));
    return 1;
  });
  set_function("__index", [this](lua_State*) -> int {
    refuse(fmt::format("attempt to index a {} value", type_name(*this, 1)));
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
  unknown_objects_ = keep();
}

void Sandbox::forget_unknowns() {
  spelled_times_.clear();
  if (unknowns_.empty()) return;
  unknowns_.clear();
  lua_newtable(state());
  lua_rawseti(state(), LUA_REGISTRYINDEX, unknown_objects_);
}

void Sandbox::push_number(const Sum& number) {
  lua_State* lua = state();
  if (number.is_constant() || !std::isfinite(number.constant)) {
    return lua_pushnumber(lua, number.constant);
  }
  for (const sim::Summand& part : number.parts) {
    const double factor = std::abs(part.weight);
    if (factor > largest_factor || factor < smallest_factor)
      refuse_time("scaling a time by so much");
  }
  push_unknown(number);
}

void Sandbox::push_length(const Length& length) {
  if (length.is_known() || !std::isfinite(length.bytes))
    return lua_pushnumber(state(), length.bytes);
  push_unknown(length);
}

void Sandbox::push_length_of(std::string_view text) {
  spend(static_cast<double>(text.size()) / 64);
  push_length(has_marks(text) ? Length::of(text) : Length{static_cast<double>(text.size())});
}

void Sandbox::push_unknown_object() {
  push_kept(new_cdata_);
  push_kept(cdata_type_);
  lua_call(state(), 1, 1);
}

void Sandbox::push_unknown(Unknown unknown) {
  lua_State* lua = state();
  push_unknown_object();
  push_kept(unknown_objects_);
  lua_pushvalue(lua, -2);
  lua_pushinteger(lua, static_cast<lua_Integer>(unknowns_.size()));
  unknowns_.push_back(std::move(unknown));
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
    const std::string_view piece = text.substr(0, std::max<std::size_t>(mark_length(text), 1));
    const auto time = piece.size() > 1 ? as_time(piece) : std::nullopt;
    unified += time ? to_text(first_equal(*time)) : piece;
    text.remove_prefix(piece.size());
  }
  lua_pushlstring(state(), unified.data(), unified.size());
}

bool Sandbox::is_number(int index) {
  return lua_type(state(), index) == LUA_TNUMBER || is_unknown(index);
}

bool Sandbox::is_unknown(int index) {
  if (const Fragment* fragment = to_fragment(index)) refuse_fragment(*fragment);
  return lua_type(state(), index) == cdata_type;
}

const Fragment* Sandbox::to_fragment(int index) {
  return lua_type(state(), index) == cdata_type ? std::get_if<Fragment>(&unknown_at(index))
                                                : nullptr;
}

bool Sandbox::is_length(int index) {
  return is_unknown(index) && std::holds_alternative<Length>(unknown_at(index));
}

Length Sandbox::to_length(int index) {
  if (is_length(index)) return std::get<Length>(unknown_at(index));
  const auto number = to_number(index);
  if (number && !number->is_constant()) refuse_time("using a time as a length or a position");
  return {luaL_checknumber(state(), index)};
}

std::optional<Sum> Sandbox::to_number(int index) {
  lua_State* lua = state();
  if (lua_isnumber(lua, index) != 0) return Sum(lua_tonumber(lua, index));
  if (lua_type(lua, index) == LUA_TSTRING) return as_time(text_argument(lua, index));
  if (!is_unknown(index)) return std::nullopt;
  if (is_length(index)) refuse_length(to_length(index));
  return std::get<Sum>(unknown_at(index));
}

const Sandbox::Unknown& Sandbox::unknown_at(int index) {
  lua_State* lua = state();
  lua_pushvalue(lua, index);
  push_kept(unknown_objects_);
  lua_insert(lua, -2);
  lua_rawget(lua, -2);
  if (lua_isnil(lua, -1)) {
    refuse("this is a literal such as 1LL, or a time kept outside `self`. Use a plain number");
  }
  const auto place = static_cast<std::size_t>(lua_tointeger(lua, -1));
  lua_pop(lua, 2);
  return unknowns_.at(place);
}

Sum Sandbox::floor(const Sum& number) {
  if (number.is_constant()) return std::floor(number.constant);
  try {
    return oracle().floor(number);
  } catch (const NeedsPlainTime&) {
    refuse_time("this rounding of a time");
  }
}

}  // namespace locksim::lua

// What the hooks of rewriting.hpp do, and the comparisons that they lead to.

#include <fmt/format.h>

#include <cmath>

#include "models/lua/library.hpp"
#include "models/lua/lua_pattern.hpp"
#include "models/lua/rewriting.hpp"

namespace locksim::lua {
namespace {

/// Pushes an object that has one operator.
void push_operand(Sandbox& lua, const char* metamethod, Sandbox::Native native) {
  lua_newuserdata(lua.state(), 0);
  lua_newtable(lua.state());
  lua.set_function(metamethod, std::move(native));
  lua_setmetatable(lua.state(), -2);
}

int measure(Sandbox& lua) {
  lua_State* state = lua.state();
  if (lua_istable(state, 2)) {
    lua_pushinteger(state, static_cast<lua_Integer>(lua_objlen(state, 2)));
  } else if (lua_type(state, 2) == LUA_TSTRING) {
    lua.push_length_of(text_argument(state, 2));
  } else {
    lua.refuse(fmt::format("attempt to get length of a {} value", type_name(lua, 2)));
  }
  return 1;
}

/// Whether a length is below zero, or with `or_equal` not above it, if that is certain.
std::optional<bool> is_negative(const Length& length, bool or_equal) {
  if (or_equal ? length.most() <= 0 : length.most() < 0) return true;
  if (or_equal ? length.least() > 0 : length.least() >= 0) return false;
  return std::nullopt;
}

}  // namespace

void Sandbox::open_hooks() {
  push_unknown_object();
  stand_in_ = keep();
  // Only cdata has a say in a comparison with a string, so a cdata takes one string's place.
  push_operand(*this, "__concat", [this](lua_State* caller) {
    if (lua_type(caller, 2) != LUA_TSTRING) return 1;
    stood_for_ = text_argument(caller, 2);
    spend(static_cast<double>(stood_for_.size()) / 64);
    push_kept(stand_in_);
    return 1;
  });
  set_global(compared_hook);
  push_operand(*this, "__pow", [this](lua_State*) { return measure(*this); });
  set_global(length_hook);
  push_function([this](lua_State* caller) {
    lua_settop(caller, 1);
    require_key(1);
    return 1;
  });
  set_global(key_hook);
  push_function([this](lua_State* caller) {
    if (on_loop) on_loop(luaL_checkint(caller, 1));
    return 0;
  });
  set_global(loop_hook);
}

void Sandbox::require_key(int index) {
  if (is_length(index)) refuse_length(to_length(index));
  if (is_unknown(index)) refuse_time("using a time as a table's key");
  if (lua_type(state(), index) != LUA_TSTRING) return;
  // Equal points in time get the same text, but a duration may equal any number.
  for (std::string_view text = text_argument(state(), index); has_time(text);) {
    const std::size_t length = std::max<std::size_t>(mark_length(text), 1);
    const auto time = as_time(text.substr(0, length));
    if (time && time->instant_weight() == 0) refuse_time("using a duration in a table's key");
    text.remove_prefix(length);
  }
}

int Sandbox::opposite_stand_in() {
  lua_State* lua = state();
  push_kept(stand_in_);
  const int other = lua_rawequal(lua, 1, -1) != 0 ? 2 : lua_rawequal(lua, 2, -1);
  lua_pop(lua, 1);
  return other;
}

bool Sandbox::fragment_equals(const Fragment& fragment, int other) {
  const bool stands_in = opposite_stand_in() != 0;
  if (!stands_in && lua_type(state(), other) != LUA_TSTRING) {
    if (to_fragment(other) == nullptr) return false;
    refuse_fragment(fragment);
  }
  TextPattern pattern = plain_pattern(stands_in ? stood_for_ : text_argument(state(), other));
  pattern.from_start = fragment.from_start;
  pattern.to_end = fragment.to_end;
  spend(static_cast<double>(fragment.within.size()));
  if (count_matches(pattern, fragment.within, 1) == 0U) return false;
  refuse_fragment(fragment);
}

bool Sandbox::operands_equal() {
  const int opposite = opposite_stand_in();
  for (const int index : {1, 2}) {
    const Fragment* fragment = opposite == 3 - index ? nullptr : to_fragment(index);
    if (fragment != nullptr) return fragment_equals(*fragment, 3 - index);
  }
  if (const int other = opposite) {
    if (lua_type(state(), other) != LUA_TSTRING) return false;
    const std::string_view text = text_argument(state(), other);
    if (!has_time(text) && !has_time(stood_for_)) return text == stood_for_;
    return with_line([&] { return same_text(text, stood_for_, oracle()); });
  }
  if (!is_number(1) || !is_number(2)) return false;
  if (is_length(1) || is_length(2)) {
    const Length difference = to_length(1) - to_length(2);
    if (difference.is_known()) return difference.bytes == 0;
    if (difference.least() > 0 || difference.most() < 0) return false;
    refuse_length(difference);
  }
  const Sum left = to_number(1).value();
  return oracle().equal(left, to_number(2).value());
}

bool Sandbox::operands_in_order(bool or_equal) {
  if (const int other = opposite_stand_in()) {
    if (lua_type(state(), other) != LUA_TSTRING) {
      refuse(fmt::format("attempt to compare {} with string", type_name(*this, other)));
    }
    const std::string_view text = text_argument(state(), other);
    if (has_time(text) || has_time(stood_for_))
      refuse_time("ordering times as text, without tonumber,");
    if (has_marks(text) || has_marks(stood_for_)) {
      refuse("this depends on the order of tokens, which have none. Compare them with ==");
    }
    const int order = other == 1 ? text.compare(stood_for_) : stood_for_.compare(text);
    return order < (or_equal ? 1 : 0);
  }
  if (!is_number(1) || !is_number(2)) {
    refuse(fmt::format("attempt to compare {} with {}", type_name(*this, 1), type_name(*this, 2)));
  }
  if (is_length(1) || is_length(2)) {
    const Length difference = to_length(1) - to_length(2);
    if (const auto negative = is_negative(difference, or_equal)) return *negative;
    refuse_length(difference);
  }
  const Sum left = to_number(1).value();
  const Sum right = to_number(2).value();
  if (std::isnan(left.constant) || std::isnan(right.constant)) return false;
  return or_equal ? oracle().at_most(left, right) : oracle().less(left, right);
}

}  // namespace locksim::lua

#pragma once

#include "models/lua/sandbox.hpp"

// The standard library as the sandbox offers it. Each `open_` function works on the library's
// table, which is on top of the stack.

namespace locksim::lua {

void open_base(Sandbox& lua);
void open_bit(Sandbox& lua);
void open_iteration(Sandbox& lua);
void open_math(Sandbox& lua);
void open_string(Sandbox& lua);
void open_table(Sandbox& lua);

/// Leaves only the named fields in the table on top of the stack.
void keep_only(Sandbox& lua, std::initializer_list<std::string_view> names);
/// Makes the function called `name` in the table on top of the stack run `before` first, which may
/// refuse or change the arguments.
void guard(Sandbox& lua, const char* name, std::function<void(lua_State*)> before);
/// Replaces that function by `native`, which is given a reference to the one that it replaces.
void wrap(Sandbox& lua, const char* name, std::function<int(int standard)> native);
/// Calls a kept function with the whole stack, and returns how many results took its place.
int call_kept(Sandbox& lua, int function);
/// What `type` gives.
const char* type_name(Sandbox& lua, int index);
/// Pushes what `tostring` gives.
void push_as_text(Sandbox& lua, int index);
/// Refuses a table that only its metatable may change.
void require_writable(Sandbox& lua, int index);
/// The string at `index`, which must be one, or a number.
std::string_view text_argument(lua_State* state, int index);

}  // namespace locksim::lua

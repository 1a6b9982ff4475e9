#pragma once

#include <functional>
#include <set>
#include <string>

#include "models/lua/sandbox.hpp"

// Going through the Lua values that a user's code could change.

namespace locksim::program {

/// Pops a value. `visit` finds it on top of the stack, and then each key, field, metatable and
/// upvalue that it reaches. Tables and functions are opened once, and noted in `seen`;
/// `closed` is called after the contents of each.
/// locksim's own functions and read-only tables stay closed.
void visit_reachable(lua_State* state, std::set<const void*>& seen,
                     const std::function<void()>& visit, const std::function<void()>& closed = {});

/// Tells the value on top of the stack from any other that is alive.
std::string identity(lua::Sandbox& lua);

}  // namespace locksim::program

#pragma once

#include "models/lua/sandbox.hpp"
#include "models/scenario/scenario.hpp"

namespace locksim::program {

/// Whether the methods and procedures of the program on top of the stack can call `assert`: one of
/// the functions that they reach names it, or they reach it under another name. Pops the program.
bool can_assert(lua::Sandbox& lua, const SourceFiles& files);

}  // namespace locksim::program

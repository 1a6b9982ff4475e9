#pragma once

#include <functional>

#include "models/program/program.hpp"

namespace locksim::program {

using Advance = std::function<void(Value&, const Value&, Memories&, Oracle&)>;

/// Runs `advance`, and throws InputError if it made up a mark or depends on the order of tokens.
/// Lua compares strings with no hook, so it is run a second time with that order reversed.
void advance_with_mirror(Value& continuation, const Value& answer, Memories& memories,
                         Oracle& oracle, const Advance& advance);

}  // namespace locksim::program

#pragma once

#include "models/world/world.hpp"

// The clients' programs, through the cache.

namespace locksim::world {

/// Gives a task its answer and runs it up to its next action, for which it is then poised.
void advance(World& world, int client, Task& task);
const Plan& plan_of(World& world, const Task& task);

/// `replies` with one more, in its slot or, without one, in an order that hides where it came from.
Term gather_reply(World& world, Term replies, Term reply, std::optional<int> slot);

}  // namespace locksim::world

#pragma once

#include "models/world/world.hpp"

// How the replies of one call become its answer.

namespace locksim::world {

/// Adds a reply, whose exchange is gone, to the task's call. Returns the answer if that completes
/// it.
std::optional<Term> gather(World& world, int client, Task& task, int slot, Term reply);

/// Gathers a reply as soon as it is sent, if nobody could tell: see Reductions::folded_replies.
bool fold_reply(World& world, int client, std::size_t index);

}  // namespace locksim::world

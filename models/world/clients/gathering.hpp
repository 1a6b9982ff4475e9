#pragma once

#include "models/world/world.hpp"

// How the replies of one call become its answer.

namespace locksim::world {

/// Adds a reply, whose message is gone, to the task's call. Returns the answer if that completes
/// it.
std::optional<Term> gather(World& world, int client, Task& task, int slot, Term reply);

inline int majority_of(const World& world) { return world.scenario.deployment.nodes / 2 + 1; }

}  // namespace locksim::world

#pragma once

#include "models/world/world.hpp"

// What each action of a task does.

namespace locksim::world {

/// The range of a wait, if that depends on nothing that happens in the run.
std::optional<Range> fixed_length(const ActionPattern& wait, const Clock& clock);

/// Takes the action for which the task is poised. Afterwards the task may have moved in memory, or
/// be gone. Returns the connection that it has now.
ConnectionId take_action(World& world, int client, Task& task);

}  // namespace locksim::world

#pragma once

#include "models/world/world.hpp"

// A task does act after act without letting time pass: the Lua up to an action, that action, the
// Lua up to the next, and so on. A fault can strike before each.

namespace locksim::world {

/// Offers the faults that can strike before the task's next act. True if one has stopped the task.
bool strike_before_act(World& world, int client, Task& task);
/// Offers none, and tells the step so, for a schedule's sake.
void decline_faults_before_act(World& world, int client, Task& task);
/// The same as `strike_before_act`, for a driver that is about to send requests again.
bool strike_before_resend(World& world, int client);

}  // namespace locksim::world

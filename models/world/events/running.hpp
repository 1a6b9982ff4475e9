#pragma once

#include "models/world/world.hpp"

// After an event, a client does all that it can without waiting.

namespace locksim::world {

/// The task's `due` has come.
void wake_task(World& world, int client, ConnectionId connection);
/// Runs the task that the event has made ready, if any, up to its next wait.
void run_ready_task(World& world, int client);
/// Sends again the requests whose connections have failed.
void resend_requests(World& world, int client);

}  // namespace locksim::world

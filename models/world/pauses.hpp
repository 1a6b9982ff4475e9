#pragma once

#include "models/world/world.hpp"

// Faults that fall between two actions of a task.

namespace locksim::world {

/// Whether the client's process has no task but one.
inline bool runs_alone(const World& world, int client) {
  return world.setup.clients[client].alone && world.state.clients[client].tasks.size() == 1;
}

// Each returns true if a fault struck, in which case the task does not go on.

/// Before the task takes an action: a pause, or its death.
bool offer_fault_before(World& world, int client, Task& task, const Plan& plan);
/// Before the task has even looked at its answer, while others run on.
bool offer_task_pause(World& world, int client, Task& task);
bool offer_process_pause(World& world, int client);

void pause_process(World& world, int client, const Fault& fault);
void resume_process(World& world, int client);
void end_task_pause(World& world, int client, Task& task);

}  // namespace locksim::world

#pragma once

#include "models/world/world.hpp"

// The tasks of a client: running each from one wait to the next.

namespace locksim::world {

Task* find_task(Client& client, Lane lane);

void schedule_starts(World& world);
void start_client(World& world, int client, Instant due);

/// The task's `due` has come.
void wake_task(World& world, int client, Lane lane);
/// Ends the task's call or wait with this answer, and runs it now unless it is paused.
void answer_task(World& world, int client, Lane lane, Term answer);
/// Ends it at `due`, a new instant that nothing else refers to.
void answer_task_at(World& world, int client, Lane lane, Term answer, Instant due);

/// A message that nobody asked for has reached the client.
void deliver_push(World& world, int client, Term message);

enum class Ending : std::uint8_t { orderly, abrupt };
void end_task(World& world, int client, Lane lane, Ending ending);

}  // namespace locksim::world

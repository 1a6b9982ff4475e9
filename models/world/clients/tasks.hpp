#pragma once

#include "models/world/world.hpp"

// The life of a client's tasks: starting, getting answers, and ending.

namespace locksim::world {

void schedule_starts(World& world);
void start_client(World& world, int client, Instant due);
bool has_task(const Client& client, int name);

/// Ends the task's call or wait. With no `due`, the task is ready at once.
void give_answer(Task& task, Term answer, Instant due = no_instant);
/// The same for an answer that is on its way. Nothing else may refer to `due`.
void give_answer_later(World& world, int client, Task& task, Term answer, Instant due);
bool waits_until(World& world, const Task& task, Action::Until until);

/// A message that nobody asked for has reached the client.
void deliver_push(World& world, int client, Term message);

enum class Ending : std::uint8_t { orderly, abrupt };
void end_task(World& world, int client, ConnectionId connection, Ending ending);

}  // namespace locksim::world

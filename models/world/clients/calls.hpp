#pragma once

#include "models/world/world.hpp"

// The client's end of a connection: sending a call, taking its replies, and giving up.

namespace locksim::world {

/// How long the client waits for each reply, by its own clock.
Millis timeout_of(const World& world, int client, const ActionPattern& call);

void send_call(World& world, int client, Task& task, const ActionPattern& call);
bool has_unsent(const Client& client);
void send_unsent(World& world, int client);

/// A reply or a push has reached the client.
void receive(World& world, int client, std::size_t index);
void time_out(World& world, int client, std::size_t index);
/// The client learns that the connection of this message is broken.
void notice_failure(World& world, int client, std::size_t index);

/// Nobody waits for the task's replies any more. Its requests go on.
void abandon_call(World& world, int client, ConnectionId connection);

}  // namespace locksim::world

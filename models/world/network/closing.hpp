#pragma once

#include "models/world/world.hpp"

// The end of a connection, from either side.

namespace locksim::world {

/// The lowest number that none of the client's closed connections to the server has.
ConnectionId free_closed_number(const World& world, int client, int server);
/// The client drops a connection. Requests under way may still run, under a number of their own.
void close_connection(World& world, int client, ConnectionId connection, int server,
                      bool may_lose_requests);
/// The same for each of a task's connections.
void close_connections(World& world, int client, ConnectionId connection);
/// Whether any server could tell when the client closes its connections.
bool can_see_close(const World& world, int client);
/// Fills the gap that a closed connection has left in the numbers, if any.
void renumber_closed_connections(World& world, int client, int server, ConnectionId connection);

/// The server's end breaks: the message gets no reply, and the client learns so in time.
void break_message(World& world, int client, std::size_t index);
/// When that is, if it broke now.
Instant time_to_notice(World& world, const Message& failure);
/// The server drops every connection. What is under way may or may not get through.
void drop_connections(World& world, int server);

}  // namespace locksim::world

#pragma once

#include "models/world/world.hpp"

// Order on a connection, and its end.

namespace locksim::world {

/// Whether an exchange must wait for an older one on its connection.
bool is_behind(const Client& client, std::size_t index);
/// Lets what waited on the connection of `ahead` try again.
void release_next(World& world, int client, const Exchange& ahead);
/// Lets all that waits to reach a server, or to come from it, try again.
void release_held(World& world, int server);

/// The client drops a connection. Requests under way may still run, on a lane of their own.
void close_connection(World& world, int client, Lane lane, int server, bool may_lose_requests);
/// Closes the gap that a closed lane has left, if any, so that equal states look equal.
void pack_closed_lanes(World& world, int client, int server, Lane lane);
/// The server's end breaks: the exchange gets no reply, and the client learns so in time.
void break_exchange(World& world, int client, std::size_t index);
/// Lets the client learn of failures that were kept back while other requests of the call were out.
void reveal_failures(World& world, int client, Lane lane);
/// The server drops every connection. What is under way may or may not get through.
void drop_connections(World& world, int server);

}  // namespace locksim::world

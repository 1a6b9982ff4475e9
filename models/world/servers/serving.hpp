#pragma once

#include "models/world/world.hpp"

// A server at work: running its service, and passing on what that did.

namespace locksim::world {

/// A request, or the close of its connection, has reached a master that is running.
void serve_request(World& world, int client, std::size_t index);
/// A master's data changes as by a request, but no client of the state has sent one.
void write_unasked(World& world, int server, Term data);
void fire_timer(World& world, int server, std::size_t timer);
/// Drops the key that this timer would expire.
void evict_key(World& world, const Fault& fault, int server, int timer);

}  // namespace locksim::world

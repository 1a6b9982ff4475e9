#pragma once

#include "models/world/world.hpp"

// The client's end of a connection: sending a call, gathering its replies, and giving up.

namespace locksim::world {

inline bool same_connection(const Exchange& left, const Exchange& right) {
  return left.server == right.server && left.lane == right.lane;
}

/// Whether the lane's call has a part outstanding, or one at this stage.
bool awaits(const Client& client, Lane lane, std::optional<Exchange::Stage> stage = std::nullopt);

/// Whether the call's timeout is longer than any round trip that nothing holds up.
bool outlasts_round_trip(const World& world, int client, const Plan& plan);

/// Adds an exchange behind those of its lane.
Exchange& enqueue(World& world, int client, const Exchange& exchange);
void remove_exchange(World& world, int client, std::size_t index);

void send_call(World& world, int client, Task& task, const Plan& plan);
void send_unsent(World& world, int client);

/// The server answers a request.
void send_reply(World& world, int client, std::size_t index, Term reply);
void receive_reply(World& world, int client, std::size_t index);
void time_out(World& world, int client, std::size_t index);
/// The client learns that the connection of this exchange is broken.
void notice_failure(World& world, int client, std::size_t index);

/// Nobody waits for the lane's replies any more. Its requests go on.
void abandon_call(World& world, int client, Lane lane);
void close_connections(World& world, int client, Lane lane);

}  // namespace locksim::world

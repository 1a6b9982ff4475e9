#pragma once

#include "models/world/world.hpp"

// A partition cuts one server off from any set of the other actors. The questions below may let one
// begin, in order to cut the link that they ask about. The caller must then review the Sentinels.

namespace locksim::world {

void begin_partition(World& world, const Fault& fault, int server);
/// Nothing is cut off from the server any more.
void forget_cuts(World& world, int server);
/// Notes from when the server's replication may have been silent.
void fall_silent(World& world, Server& server);

bool is_cut_from_client(World& world, int server, int client);
bool is_cut_from_server(World& world, int server, int other);
bool is_cut_from_sentinels(World& world, int server, bool may_begin = false);

/// In a server's own Cuts, its own bit stands for the Sentinels.
inline int sentinels_of(int server) { return server; }

}  // namespace locksim::world

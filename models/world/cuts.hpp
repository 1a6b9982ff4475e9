#pragma once

#include "models/world/world.hpp"

// Whether a partition stands between two actors. Asking decides it, for the rest of that partition,
// and lets one begin.

namespace locksim::world {

bool is_cut_from_client(World& world, int server, int client);
bool is_cut_from_server(World& world, int server, int other);
bool is_cut_from_sentinels(World& world, int server, bool may_begin = false);

/// In a server's own Cuts, its own bit stands for the Sentinels.
inline int sentinels_of(int server) { return server; }

}  // namespace locksim::world

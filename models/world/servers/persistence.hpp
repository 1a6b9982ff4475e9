#pragma once

#include "models/world/world.hpp"

// What a server's disk has. It is kept apart from the data only from the first write that a crash
// is going to lose, or that a client waits to see on disk.

namespace locksim::world {

void before_write(World& world, int server);
/// Lets the server's last writes turn out not to be on disk yet.
void allow_pending_fsync(World& world, int server);
void finish_fsync(World& world, int server);
/// Leaves in the server's data, as a snapshot, what survives this crash.
void keep_what_survives(World& world, const Fault& crash, int server);

}  // namespace locksim::world

#pragma once

#include "models/world/faults.hpp"

// What a server's disk has. It is kept apart from the data only from the first write that a crash
// is going to lose.

namespace locksim::world {

void before_write(World& world, int server);
void finish_fsync(World& world, int server);
/// Leaves in the server's data, as a snapshot, what survives this crash.
void keep_what_survives(World& world, const Fault& crash, int server);

}  // namespace locksim::world

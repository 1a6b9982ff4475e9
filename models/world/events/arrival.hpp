#pragma once

#include "models/world/world.hpp"

namespace locksim::world {

/// The message's `due` has come: it arrives, unless a fault is in the way.
void arrive(World& world, int client, std::size_t index);

}  // namespace locksim::world

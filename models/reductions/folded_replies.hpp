#pragma once

#include "models/world/world.hpp"

namespace locksim::world {

/// Whether the call's timeout is longer than any round trip that nothing holds up.
bool outlasts_round_trip(const World& world, int client, const ActionPattern& call);

}  // namespace locksim::world

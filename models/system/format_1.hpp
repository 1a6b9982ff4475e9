#pragma once

#include "models/world/world.hpp"

namespace locksim::world {

/// A schedule says where a pause or a death falls by counting the places before it, and format 1 of
/// results knew fewer. This offers only those.
void offer_faults_as_format_1(World& world, PropertyKind property);

}  // namespace locksim::world

#pragma once

#include "models/world/world.hpp"

// Whose grant a server stores. Each attempt gets a token, its claim, which its requests carry, and
// which a service keeps with what they store: see Host::claim. Traces need this too.

namespace locksim::world {

/// The kinds of a client's Facts, for each key, apart from those of any monitor.
enum ClaimFact : std::uint8_t { claim_fact = 200, granted_fact };

/// Call it once for a world.
void track_claims(World& world);

}  // namespace locksim::world

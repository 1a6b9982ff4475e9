#pragma once

#include "models/world/world.hpp"

// Once things have been quiet for long enough, nobody may be waiting, and a new client (the probe)
// must get the lock at its first attempt.

namespace locksim::world {

/// Restarts or stops the wait for quiet, after a step that disturbed it.
void review_quiet(World& world);
void end_quiet(World& world);
void judge_probe(World& world, int probe, const Plan& plan);

}  // namespace locksim::world

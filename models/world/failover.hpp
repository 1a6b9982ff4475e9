#pragma once

#include "models/world/faults.hpp"

// The Sentinels, who act as one.

namespace locksim::world {

/// Starts and stops their timers after a server has changed.
void review_sentinels(World& world);

void fail_over(World& world);
Ways ways_to_fail_over(const World& world, const Fault& fault, int master);
void fail_over_manually(World& world, const Fault& fault, int master, int replica);

void follow_new_master(World& world, int replica);
void demote(World& world, int server);
void fence(World& world, int server);

}  // namespace locksim::world

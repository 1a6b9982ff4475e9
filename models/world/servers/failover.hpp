#pragma once

#include "models/world/world.hpp"

// The Sentinels, who act as one.

namespace locksim::world {

/// From when they reach an old master again.
Range demotion_delay(const World& world);
/// Starts and stops their timers after a server has changed.
void review_sentinels(World& world);

void fail_over(World& world);
void promote(World& world, int replica);
void follow_new_master(World& world, int replica);
void demote(World& world, int server);
void stop_serving(World& world, int server);

}  // namespace locksim::world

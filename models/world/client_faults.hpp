#pragma once

#include "models/world/faults.hpp"

// Faults that strike a client at any moment.

namespace locksim::world {

Ways ways_to_pause(const World& world, const Fault& fault, int client);
void pause_now(World& world, const Fault& fault, int client, int way);

Ways ways_to_crash_client(const World& world, const Fault& fault, int client);
void crash_client(World& world, const Fault& fault, int client, int way);

Ways ways_to_kill_task(const World& world, const Fault& fault, int client);
void kill_task(World& world, const Fault& fault, int client, int lane);

Ways ways_to_interrupt(const World& world, const Fault& fault, int client);
void interrupt(World& world, const Fault& fault, int client, int way);

}  // namespace locksim::world

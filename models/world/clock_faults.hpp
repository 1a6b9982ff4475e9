#pragma once

#include "models/world/faults.hpp"

// Jumps, skew and drift. Skew is a jump, either way, before anything else happens.

namespace locksim::world {

Ways ways_to_jump_client_clock(const World& world, const Fault& fault, int client);
Ways ways_to_skew_client_clock(const World& world, const Fault& fault, int client);
void jump_client_clock(World& world, const Fault& fault, int client, int way);

Ways ways_to_jump_server_clock(const World& world, const Fault& fault, int server);
Ways ways_to_skew_server_clock(const World& world, const Fault& fault, int server);
void jump_server_clock(World& world, const Fault& fault, int server, int way);

Ways ways_to_drift_client_clock(const World& world, const Fault& fault, int client);
void drift_client_clock(World& world, const Fault& fault, int client, int way);

Ways ways_to_drift_server_clock(const World& world, const Fault& fault, int server);
void drift_server_clock(World& world, const Fault& fault, int server, int way);

}  // namespace locksim::world

#pragma once

#include "models/world/faults/variants.hpp"
#include "models/world/world.hpp"

// Jumps, skew and drift. Skew is a step, either way, before anything else happens.

namespace locksim::world {

Variants directions_of(const Fault& fault);

Variants client_step_variants(const World& world, const Fault& fault, int client);
void step_client_clock(World& world, const Fault& fault, int client, int direction);

Variants server_step_variants(const World& world, const Fault& fault, int server);
void step_server_clock(World& world, const Fault& fault, int server, int direction);

Variants client_drift_variants(const World& world, const Fault& fault, int client);
void drift_client_clock(World& world, const Fault& fault, int client, int variant);

Variants server_drift_variants(const World& world, const Fault& fault, int server);
void drift_server_clock(World& world, const Fault& fault, int server, int variant);

}  // namespace locksim::world

#pragma once

#include "models/world/faults/variants.hpp"
#include "models/world/world.hpp"

// Faults that take a server away: crashes, stalls, partitions and failovers by hand.

namespace locksim::world {

Variants server_crash_variants(const World& world, const Fault& fault, int server);
void crash_server(World& world, const Fault& fault, int server, int variant);
void restart_server(World& world, int server);

Variants stall_variants(const World& world, const Fault& fault, int server);
void stall_server(World& world, const Fault& fault, int server, int variant = 0);
void end_stall(World& world, int server);

Variants partition_variants(const World& world, const Fault& fault, int server);
void partition_server(World& world, const Fault& fault, int server, int variant);
void heal_partition(World& world, int server);

Variants failover_variants(const World& world, const Fault& fault, int master);
void fail_over_manually(World& world, const Fault& fault, int master, int replica);

}  // namespace locksim::world

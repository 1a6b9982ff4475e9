#pragma once

#include "models/world/faults.hpp"

// Faults that take a server away for a while: crashes, stalls and partitions.

namespace locksim::world {

Ways ways_to_crash_server(const World& world, const Fault& fault, int server);
void crash_server(World& world, const Fault& fault, int server, int way);
void restart_server(World& world, int server);

Ways ways_to_stall(const World& world, const Fault& fault, int server);
void stall_server(World& world, const Fault& fault, int server, int way);
void end_stall(World& world, int server);

Ways ways_to_partition(const World& world, const Fault& fault, int server);
void partition_server(World& world, const Fault& fault, int server, int way);
void heal_partition(World& world, int server);

/// Lets a stall, or a partition, begin at the moment at which it would first hold something up.
bool offer_stall(World& world, int server);
bool offer_partition(World& world, int server);

}  // namespace locksim::world

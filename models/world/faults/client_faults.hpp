#pragma once

#include "models/world/faults/variants.hpp"
#include "models/world/world.hpp"

// Faults that stop a client: pauses, crashes, deaths and interrupts.

namespace locksim::world {

Variants pause_variants(const World& world, const Fault& fault, int client);
void pause_process(World& world, const Fault& fault, int client, int variant = 0);
void resume_process(World& world, int client);
/// For a task that is about to act.
void pause_task(World& world, const Fault& fault, int client, Task& task);

Variants client_crash_variants(const World& world, const Fault& fault, int client);
void crash_client(World& world, const Fault& fault, int client, int variant = 0);

Variants death_variants(const World& world, const Fault& fault, int client);
void kill_task(World& world, const Fault& fault, int client, int connection);

Variants interrupt_variants(const World& world, const Fault& fault, int client);
void interrupt(World& world, const Fault& fault, int client, int variant);

}  // namespace locksim::world

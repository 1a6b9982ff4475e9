#pragma once

#include "models/world/faults/variants.hpp"
#include "models/world/world.hpp"

// Faults that stop a client: pauses, crashes, deaths and interrupts.

namespace locksim::world {

Variants pause_variants(const World& world, const Fault& fault, int client);
/// A pause of one task holds nothing up before that task's next act, so it begins only then, unless
/// the phase to which it is confined can be over by that time.
bool can_outlast_phase(const Fault& pause);
void begin_pause(World& world, const Fault& fault, int client, int connection);
void resume_task(World& world, int client, ConnectionId connection);
void pause_process(World& world, const Fault& fault, int client);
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

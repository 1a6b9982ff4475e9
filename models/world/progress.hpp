#pragma once

#include "models/world/world.hpp"

// A client's way through acquire, work and release.

namespace locksim::world {

void note_start(World& world, int client);
void report_progress(World& world, int client, const Task& task, const Plan& plan);
void note_paused(World& world, int client);
void note_main_ended(World& world, int client, bool finished);

}  // namespace locksim::world

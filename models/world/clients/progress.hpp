#pragma once

#include "models/world/world.hpp"

// A client's way through acquire, work and release.

namespace locksim::world {

void note_start(World& world, int client);
/// The phase that the client is in once it has made this report.
Phase phase_after(const Client& client, Report report);
void report_progress(World& world, int client, const Task& task, const ActionPattern& action);
void note_main_ended(World& world, int client, bool finished);

}  // namespace locksim::world

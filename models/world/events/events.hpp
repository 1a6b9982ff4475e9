#pragma once

#include "models/world/event_key.hpp"
#include "models/world/world.hpp"

// The pending events of a state: listing them, naming them and passing each to its rule.

namespace locksim::world {

/// Those that must happen. faults/table.hpp lists those that may.
void list_events(const World& world, int actor, std::vector<sim::Event>& events);
sim::EventName event_name(const World& world, EventKey event);

/// Puts the world in its first state.
sim::Outcome begin_run(World& world, sim::Step& step);
sim::Outcome fire(World& world, EventKey event, sim::Step& step);

}  // namespace locksim::world

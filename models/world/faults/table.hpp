#pragma once

#include "models/world/event_key.hpp"
#include "models/world/world.hpp"

// The faults that can strike at any moment, as events. Those that strike a message are offered
// where it arrives.

namespace locksim::world {

/// The faults that are listed as events now.
FaultSet faults_at_any_moment(const World& world);
void list_faults(const World& world, std::vector<sim::Event>& events);
sim::EventName fault_event_name(const World& world, EventKey event);
void strike_actor(World& world, EventKey event);

}  // namespace locksim::world

#pragma once

#include "models/world/events.hpp"

// Which faults may strike, and the table of those that can strike at any moment.

namespace locksim::world {

template <class... Kinds>
FaultSet open_faults(const World& world, Kinds... kinds) {
  return world.state.globals.open_faults & world.setup.of_kind(kinds...);
}

template <class Test>
FaultSet faults_where(const World& world, FaultSet faults, const Test& test) {
  for (FaultSet rest = faults; rest != 0; rest &= rest - 1) {
    const int index = std::countr_zero(rest);
    if (!test(world.scenario.faults[index])) faults &= ~(FaultSet{1} << index);
  }
  return faults;
}

/// Those that name the client, and the phase that it is in.
FaultSet aimed_at_client(const World& world, FaultSet faults, int client);
/// Those that name one task, of this kind.
FaultSet aimed_at_task(const World& world, FaultSet faults, const Task& task);
/// How many more times these faults can strike in all.
int strikes_left(const World& world, FaultSet faults);
void update_open_faults(World& world);

/// Lets one of the faults strike now, or none.
const Fault* offer(World& world, const sim::Topic& topic, FaultSet faults);

void list_faults(const World& world, std::vector<sim::Event>& events);
std::string fault_event_name(const World& world, EventKey event);
void strike_actor(World& world, EventKey event);

/// The ways in which a fault can strike one actor now, such as the tasks that could die.
using Ways = Few<int, 8>;

}  // namespace locksim::world

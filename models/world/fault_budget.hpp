#pragma once

#include <bit>

#include "models/world/world.hpp"

// Which faults may still strike, and whom.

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
/// Those that strike a whole process, and are aimed at any client of this one's.
FaultSet aimed_at_process(const World& world, FaultSet faults, int client);
/// Those that strike one task, and are aimed at this one.
FaultSet aimed_at_task(const World& world, FaultSet faults, int client, const Task& task);

/// How many more times these faults can strike in all.
int strikes_left(const World& world, FaultSet faults);
void update_open_faults(World& world);
const Fault& count_strike(World& world, int index);

/// Lets one of the faults strike now, or none.
const Fault* offer(World& world, const sim::Topic& topic, FaultSet faults);

}  // namespace locksim::world

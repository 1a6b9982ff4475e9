// Leaves out: members of the state that nothing in this scenario changes, or that neither a fault
// nor the monitor reads.
//
// Sound because states that differ only in those have the same runs. Each line below names all that
// changes or reads its members.

#include "models/reductions/reductions.hpp"

namespace locksim::world {

bool phases_are_read(const Setup& setup, const Interests& interests) {
  return interests.phases || setup.phased_faults != 0;
}

Layout without_unread_fields(const Setup& setup, const Interests& interests) {
  return {.clocks = setup.clock_faults,
          .phases = phases_are_read(setup, interests),
          .delays = interests.delays,
          .interrupts = setup.of_kind(FaultKind::interrupt) != 0,
          .claims = interests.claims,
          .replicas = setup.replicated,
          .outages = setup.troubled_servers ||
                     setup.scenario.deployment.persistence == Persistence::aof_everysec};
}

}  // namespace locksim::world

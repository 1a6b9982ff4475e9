// Leaves out: runs in which more disks lag behind than there are crashes left to show it.
//
// Sound because only a crash reads an rdb snapshot, and a disk may as well keep up if none does.
// The runs in which the same servers crash and only their disks lag are kept. Applies to rdb.

#include <algorithm>

#include "models/reductions/reductions.hpp"
#include "models/world/fault_budget.hpp"

namespace locksim::world {

void limit_lagging_disks(const ReducedWorld& reduced) {
  World& world = reduced.world;
  if (world.scenario.deployment.persistence != Persistence::rdb) return;
  world.observe<EventEnded>([&world](const EventEnded&) {
    const auto lagging = std::ranges::count_if(world.state.servers, &Server::disk_behind);
    if (lagging > strikes_left(world, open_faults(world, FaultKind::node_crash))) world.abandon();
  });
}

}  // namespace locksim::world

// Leaves out: the rest of a run in which too few clients are left to break the property.
//
// Sound because a main task that has ended never starts again. Applies to a monitor that says how
// many contenders it takes, and only once it has tested something.

#include <algorithm>

#include "models/reductions/reductions.hpp"

namespace locksim::world {

void end_early(const ReducedWorld& reduced) {
  if (reduced.interests.contenders == 0) return;
  reduced.world.observe<ClientChanged>([reduced](const ClientChanged& change) {
    if (!ends_main_task(change) || !reduced.monitor.has_tested()) return;
    const auto left = std::ranges::count_if(reduced.world.state.clients, [](const Client& client) {
      return client.task(main_connection) != nullptr;
    });
    if (left < reduced.interests.contenders) reduced.world.abandon();
  });
}

}  // namespace locksim::world

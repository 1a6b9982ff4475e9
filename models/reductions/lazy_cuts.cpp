// Leaves out: the choice, when a partition begins, of all the links that it cuts. Each link is
// decided when a message or the Sentinels first depend on it, and stays so until the partition
// heals.
//
// Sound because nothing reads a link's state before then, so the same choice made later leads to
// the same runs. It removes no run, and so schedules are written with it.

#include "models/reductions/reductions.hpp"

namespace locksim::world {

void cut_lazily(const ReducedWorld& reduced) { reduced.world.shortcuts.defers_cuts = true; }

}  // namespace locksim::world

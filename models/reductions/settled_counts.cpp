// Leaves out: counts that can no longer change anything, so that more states are equal.
//
// - Votes past a majority, and all those of a call that can no longer get one: its answer is the
//   same either way.
// - The faults that were used, once no more may strike: they are counted only to limit later ones.
// - What the monitor says that it no longer needs.

#include "models/reductions/reductions.hpp"
#include "models/world/clients/gathering.hpp"

namespace locksim::world {

void forget_settled_counts(const ReducedWorld& reduced) {
  World& world = reduced.world;
  world.observe<VoteCounted>([majority = majority_of(world)](const VoteCounted& vote) {
    std::uint8_t& yes = vote.task.yes;
    yes = static_cast<std::uint8_t>(
        yes + vote.outstanding < majority ? 0 : std::min<int>(yes, majority));
  });
  world.observe<EventEnded>([&world, &monitor = reduced.monitor](const EventEnded&) {
    if (world.state.globals.faults_over) world.state.globals.strikes = {};
    monitor.forget_settled_facts();
  });
}

}  // namespace locksim::world

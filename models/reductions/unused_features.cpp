// Leaves out: what only a Feature needs, for as long as no program has used it. That is the offsets
// of wall clocks and the expiry dates that nobody reads, the origins of monotonic clocks whose
// readings stay in their process, whose write a replica has, lost connections, and timeouts that
// cannot fire because no command blocks and no fault holds a reply up.
//
// Sound because the rules `require` a feature before they depend on it, and the first time that
// happens the search starts over with it. So a search that ends has kept all that it has used.

#include "models/reductions/unused_features.hpp"

#include "models/reductions/folded_replies.hpp"
#include "models/reductions/reductions.hpp"

namespace locksim::world {

UsedFeatures::UsedFeatures(const Setup& setup, Reductions reductions) {
  // To assume a feature that costs nothing in this scenario saves starting over.
  const auto assume = [&](Feature feature, bool free) { assumed_ |= free ? bit(feature) : 0; };
  if (!reductions.has(Reduction::unused_features)) assumed_ = ~bit(Feature::named_nodes);
  assume(Feature::client_wall_clock, !setup.clock_faults);
  assume(Feature::server_wall_clock, !setup.clock_faults || setup.replicated);
  assume(Feature::expiry_dates, setup.of_kind(FaultKind::clock_drift) == 0);
  assume(Feature::named_nodes, !reductions.has(Reduction::symmetry));
  assume(Feature::blocking_commands, setup.can_hang);
  assume(Feature::waits_for_replicas, !setup.replicated);
  assume(Feature::calls_bound_to_connection, !setup.can_hang);
  forget();
}

void UsedFeatures::require(Feature feature) {
  if (has(feature)) return;
  used_ |= bit(feature);
  throw sim::StartOver{};
}

void drop_unused_features(const ReducedWorld& reduced) {
  World& world = reduced.world;
  const UsedFeatures& features = reduced.features;
  world.shortcuts.keeps = [&features](Feature feature) { return features.has(feature); };
  world.shortcuts.omits_timeout = [&world, &features](int client, const ActionPattern& call) {
    return !features.has(Feature::blocking_commands) && outlasts_round_trip(world, client, call);
  };
}

}  // namespace locksim::world

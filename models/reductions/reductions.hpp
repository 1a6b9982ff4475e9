#pragma once

#include "models/encoding/fields.hpp"
#include "models/properties/monitor.hpp"
#include "models/reductions/reduction.hpp"
#include "models/reductions/unused_features.hpp"

// Each reduction sets some of a world's Shortcuts, or observes it. Symmetry and unread fields act
// when a state is saved.

namespace locksim::world {

struct ReducedWorld {
  World& world;
  Monitor& monitor;
  const Interests& interests;
  UsedFeatures& features;
  const std::set<std::string>& dead_ends;  ///< As in ModelOptions.
};

void install_reductions(const ReducedWorld& reduced, Reductions reductions);

void fold_replies(const ReducedWorld& reduced);
void look_ahead(const ReducedWorld& reduced);
void begin_faults_late(const ReducedWorld& reduced);
void cut_lazily(const ReducedWorld& reduced);
void drop_unused_features(const ReducedWorld& reduced);
void forget_settled_counts(const ReducedWorld& reduced);
void end_early(const ReducedWorld& reduced);
void order_losses(const ReducedWorld& reduced);
void order_pipelines(const ReducedWorld& reduced);
void mark_overtaking_requests(const World& world, std::span<sim::Event> events);
void limit_lagging_disks(const ReducedWorld& reduced);

/// Whether a fault or the monitor can tell what phase a client is in.
bool phases_are_read(const Setup& setup, const Interests& interests);
Layout without_unread_fields(const Setup& setup, const Interests& interests);

}  // namespace locksim::world

#include "models/reductions/reductions.hpp"

namespace locksim::world {

void install_reductions(const ReducedWorld& reduced, Reductions reductions) {
  using Installer = std::pair<Reduction, void (*)(const ReducedWorld&)>;
  for (const auto& [reduction, install] : std::initializer_list<Installer>{
           {Reduction::folded_replies, fold_replies},
           {Reduction::look_ahead, look_ahead},
           {Reduction::late_faults, begin_faults_late},
           {Reduction::lazy_cuts, cut_lazily},
           {Reduction::unused_features, drop_unused_features},
           {Reduction::settled_counts, forget_settled_counts},
           {Reduction::early_end, end_early},
           {Reduction::ordered_losses, order_losses},
           {Reduction::ordered_pipelines, order_pipelines},
           {Reduction::lagging_disks, limit_lagging_disks},
       }) {
    if (reductions.has(reduction)) install(reduced);
  }
  // Symmetry must learn of named nodes, even if every other feature is kept.
  reduced.world.shortcuts.require = [&features = reduced.features](Feature feature) {
    features.require(feature);
  };
}

}  // namespace locksim::world

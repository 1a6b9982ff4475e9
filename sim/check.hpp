#pragma once

#include "sim/replay.hpp"
#include "sim/search.hpp"

namespace locksim::sim {

struct CheckResult : SearchResult {
  /// The violation, as replayed. Present exactly when `stop` is `hit`.
  std::optional<Replay> violation;
  /// The model without reductions that replayed it, whose caches are warm.
  std::shared_ptr<Model> plain_model;
  /// Violations were seen that did not replay, and nothing finer ruled them out.
  bool unconfirmed = false;
};

/// Covers every run of the models that `factory` makes. A violation counts only once `plain`, the
/// same system without reductions, has replayed it. Throws the model's mistakes.
CheckResult check(const ModelFactory& factory, const ModelFactory& plain, SearchOptions options,
                  const Limits& limits);

/// The same for models whose runs need not be real. The first violation that no finer search rules
/// out ends it, as `unconfirmed`. `model` serves the calling thread.
CheckResult check_abstraction(Model& model, const ModelFactory& factory, SearchOptions options,
                              const Limits& limits);

}  // namespace locksim::sim

#pragma once

#include "models/program/action.hpp"
#include "models/world/terms/term.hpp"

namespace locksim::world {

/// An Action, with its values as patterns over the atoms of its continuation.
struct ActionPattern : Action {
  std::vector<Pattern> request_patterns;
  Pattern value_pattern;
  Pattern lease_pattern;
  Pattern token_pattern;

  /// Neither a pipeline nor a call that must stay on its server can outlive its connection.
  [[nodiscard]] bool is_bound_to_connection() const {
    return same_server || gather == Gather::in_order;
  }
};

}  // namespace locksim::world

#pragma once

#include "models/world/state.hpp"

namespace locksim::world {

/// The ways in which a fault can strike one actor now, such as the tasks that could die.
using Variants = Few<int, 8>;

inline Variants one_if(bool possible) { return Variants(possible ? 1 : 0); }

}  // namespace locksim::world

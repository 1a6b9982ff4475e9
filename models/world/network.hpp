#pragma once

#include "models/world/faults.hpp"

namespace locksim::world {

/// The exchange's `due` has come: its message arrives, unless a fault is in the way.
void arrive(World& world, int client, std::size_t index);

inline constexpr sim::Topic delay_topic{"message-delay", sim::Topic::Kind::fault};
inline constexpr sim::Topic loss_topic{"message-loss", sim::Topic::Kind::fault};
/// Whether something that was under way at a crash is lost.
inline constexpr sim::Topic vanish_topic{"lost"};

}  // namespace locksim::world

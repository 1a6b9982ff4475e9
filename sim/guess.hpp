#pragma once

#include <optional>

#include "sim/limits.hpp"
#include "sim/model.hpp"

namespace locksim::sim {

struct Guessing {
  std::uint64_t first_seed = 0;
  std::uint64_t events = 0;  ///< In all short runs together.
  /// For one more run, if a short one was cut: a waiter may poll for all of a long lease.
  std::uint64_t events_for_long_run = 0;
  std::uint64_t until_coverage = 0;  ///< It ends once the model has one of these bits.
};

/// A few seeded random runs, which often find a violation that is far down a breadth-first search.
/// Effort is counted in events, so every machine finds the same one.
std::optional<Schedule> guess(Model& model, Guessing effort, const Limits& limits);

}  // namespace locksim::sim

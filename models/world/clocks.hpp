#pragma once

#include "models/world/world.hpp"

// How machines read and measure time.

namespace locksim::world {

/// An instant as programs compute with it: a number in plain time, an unknown otherwise.
Sum as_sum(World& world, Instant instant);
Sum offset_of(const Clock& clock);
Term read_clock(World& world, const Clock& clock, bool wall);
/// The reading of the monotonic clock at the moment that `reading`, of either clock, stands for.
Sum as_monotonic(const Clock& clock, const Sum& reading);

/// How far a duration of about this length can come out wrong on a clock that drifts.
Sum drift_error(World& world, const Clock& clock, double duration);
/// Whether a machine with this clock finds the sum to be at most zero.
bool judge_at_most_zero(World& world, const Clock& clock, const Sum& sum);
/// A number that a fault picks.
Sum pick_size(World& world, Range range);

}  // namespace locksim::world

#pragma once

#include "models/world/world.hpp"

// How machines read the time, and how drift bends what they measure.

namespace locksim::world {

/// An instant as programs compute with it: a number in plain time, an unknown otherwise.
Sum as_sum(World& world, Instant instant);
Sum number_in(Term term);
/// A number that a fault picks.
Sum pick_size(World& world, Range range);

Term read_wall_clock(World& world, int client);
Term read_monotonic_clock(World& world, int client);
/// The true time at which one of the client's two clocks shows this reading.
Sum true_time_of(World& world, int client, const Sum& reading);

/// The largest share by which the clock is wrong about a duration.
double drift_rate(const World& world, const Clock& clock);
/// How long a timer of this length can take.
Range drifted(const World& world, const Clock& clock, Millis length);
/// How much later than at `end`, or earlier, the clock finds that `end` has come. What it measures
/// begins at the oldest reading that `end` adds, and may last `spread` longer.
Sum drift_until(World& world, const Clock& clock, const Sum& end, Millis spread = 0);
/// The time left until `due`, as the clock measures it.
Sum measured_time_left(World& world, const Clock& clock, const Sum& due);
/// The error with which the clock measured the durations in a sum.
Sum drift_in(World& world, const Clock& clock, const Sum& sum);
/// The clock that can be furthest off, of this one and the clients'.
const Clock& worst_clock(const World& world, const Clock& clock);
/// `value` with each duration in it as the clock measured it, for another machine to use.
Term with_durations_measured(World& world, const Clock& clock, Term value);

/// Whether a machine with this clock finds the sum to be at most zero.
bool judge_at_most_zero(World& world, const Clock& clock, const Sum& sum);

}  // namespace locksim::world

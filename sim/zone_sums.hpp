#pragma once

#include "sim/zone.hpp"

// Sums in a zone. The difference of two instants is handled exactly. Anything more is
// over-approximated: no timing that satisfies a condition is ever dropped.

namespace locksim::sim {

/// The least amount by which a sum that is above zero can be so.
double least_positive(const Sum& sum);

double upper_bound(const Zone& zone, const Sum& sum);
inline double lower_bound(const Zone& zone, const Sum& sum) { return -upper_bound(zone, sum * -1); }

/// Keeps the timings in which the sum may be at most zero. False if there are none.
bool constrain_at_most_zero(Zone& zone, const Sum& sum);

}  // namespace locksim::sim

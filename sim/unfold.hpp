#pragma once

#include "sim/schedule.hpp"
#include "sim/search.hpp"

namespace locksim::sim {

/// Gives times to a path of a reduced model, and puts back the events that it left out.
/// Nothing if no times fit, as happens when the path exists only in an approximation.
std::optional<Schedule> unfold(Model& model, const Path& path);

}  // namespace locksim::sim

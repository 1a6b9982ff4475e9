#pragma once

#include "sim/path.hpp"
#include "sim/schedule.hpp"

namespace locksim::sim {

/// Gives times to a path of a reduced model, and puts back the events that it left out.
/// Nothing if no times fit, as happens when the path exists only in an approximation.
std::optional<Schedule> concretize(Model& model, const Path& path);

/// The same for the path of a replay, whose states were never saved or renamed.
std::optional<Schedule> retime(Model& model, const Path& path);

}  // namespace locksim::sim

#pragma once

#include <vector>

#include "sim/model.hpp"

namespace locksim::sim {

/// Every answer that the model got during one step, forced ones included.
using Transcript = std::vector<double>;

struct PathStep {
  EventId event = 0;
  Transcript transcript;
};

/// A run without its times: from the start, whose event means nothing, to a violation.
using Path = std::vector<PathStep>;

}  // namespace locksim::sim

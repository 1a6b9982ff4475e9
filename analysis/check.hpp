#pragma once

#include <vector>

#include "analysis/jobs.hpp"

namespace locksim::analysis {

/// Judges every property by a complete search.
Document check(std::vector<ScenarioRun>& scenarios, const Resources& resources);

/// Judges every property by one random run for each seed.
Document simulate(std::vector<ScenarioRun>& scenarios, reports::Seeds seeds,
                  const Resources& resources);

/// Sets a simulation's seeds, and names them in the summary of each property that no run broke.
void set_seeds(Document& document, reports::Seeds seeds);

}  // namespace locksim::analysis

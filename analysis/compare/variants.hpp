#pragma once

#include <string>
#include <vector>

#include "analysis/scenario_run.hpp"

namespace locksim::analysis {

/// Each design, followed by a variant of it for each change, such as "a=1,b=2".
std::vector<ScenarioRun> with_variants(const std::vector<ScenarioRun>& designs,
                                       const std::vector<std::string>& changes);

}  // namespace locksim::analysis

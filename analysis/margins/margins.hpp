#pragma once

#include <string>
#include <vector>

#include "analysis/jobs.hpp"

namespace locksim::analysis {

/// With no fault and no field, every margin is wanted.
struct MarginRequest {
  std::vector<std::string> faults;
  std::vector<std::string> fields;
  bool properties_named = false;  ///< If so, `availability` is not added to them.
};

/// The most that each design survives.
Document margins(std::vector<ScenarioRun>& scenarios, const MarginRequest& request,
                 const Resources& resources);

}  // namespace locksim::analysis

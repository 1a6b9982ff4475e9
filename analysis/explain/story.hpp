#pragma once

#include <string>
#include <vector>

#include "models/scenario/scenario.hpp"
#include "models/trace/record.hpp"
#include "reports/result.hpp"

namespace locksim::explain {

/// All the evidence but its schedule. The last record must be the violation.
reports::Evidence tell_story(const Scenario& scenario, const std::string& property,
                             const std::vector<Record>& records);

}  // namespace locksim::explain

#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "models/scenario/scenario.hpp"
#include "models/trace/record.hpp"

namespace locksim {

/// The members that a violated property has in a result, apart from `verdict` and `schedule`:
/// `summary`, `trace` and what else docs/results.md lists.
nlohmann::ordered_json tell_story(const Scenario& scenario, const std::string& property,
                                  const std::vector<Record>& records);

}  // namespace locksim

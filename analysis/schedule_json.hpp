#pragma once

#include <nlohmann/json_fwd.hpp>

#include "sim/schedule.hpp"

namespace locksim::analysis {

nlohmann::ordered_json schedule_to_json(const sim::Schedule& schedule);
/// Throws InputError if it is malformed.
sim::Schedule schedule_from_json(const nlohmann::ordered_json& json);

}  // namespace locksim::analysis

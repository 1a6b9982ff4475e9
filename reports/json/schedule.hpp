#pragma once

#include <nlohmann/json_fwd.hpp>

#include "reports/json/place.hpp"
#include "sim/schedule.hpp"

namespace locksim::reports::json {

/// In the present `result_format`.
nlohmann::ordered_json write_schedule(const sim::Schedule& schedule);

/// From a document of this `format`. Throws BadResult.
sim::Schedule read_schedule(const nlohmann::ordered_json& json, int format, const Place& place);

}  // namespace locksim::reports::json

#pragma once

#include "sim/schedule.hpp"

namespace locksim::reports::json {

/// Format 1 named each event in English, which is in its `kind`. This takes those names apart, and
/// marks the schedule with sim::format_1_topic.
void migrate_format_1(sim::Schedule& schedule);

}  // namespace locksim::reports::json

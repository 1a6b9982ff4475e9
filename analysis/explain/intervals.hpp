#pragma once

#include <vector>

#include "analysis/explain/run_log.hpp"
#include "reports/result.hpp"

namespace locksim::explain {

/// In the order in which they start.
std::vector<reports::TraceInterval> find_intervals(const RunLog& log);

}  // namespace locksim::explain

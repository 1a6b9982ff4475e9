#pragma once

#include <string>
#include <vector>

#include "reports/result.hpp"
#include "reports/rows.hpp"

namespace locksim::reports {

/// A sequence diagram of these rows. It holds no backtick, so any code fence is safe around it.
std::string mermaid_diagram(const Property& property, const std::vector<Row>& rows);

}  // namespace locksim::reports

#pragma once

#include <string>

#include "reports/options.hpp"
#include "reports/result.hpp"

namespace locksim::reports {

/// A test case for each verdict. Those that would fail the command fail here.
std::string render_junit(const Document& document, const Options& options);

}  // namespace locksim::reports

#pragma once

#include <string>

#include "reports/options.hpp"
#include "reports/result.hpp"

namespace locksim::reports {

std::string render_terminal(const Document& document, const Options& options);

/// One property in full, as the terminal shows it: verdict, cause, assumptions and trace.
std::string render_property(const Result& result, const Property& property, const Options& options);

}  // namespace locksim::reports

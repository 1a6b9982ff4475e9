#pragma once

#include <string>

#include "reports/options.hpp"
#include "reports/result.hpp"

namespace locksim::reports::html {

/// One file that fetches nothing, and reads without its script.
std::string render_html(const Document& document, const Options& options);

}  // namespace locksim::reports::html

#pragma once

#include <string>

#include "reports/options.hpp"
#include "reports/result.hpp"

namespace locksim::reports::diagram {

/// One picture for a slide: the most urgent trace of a single scenario under its verdict, or else
/// the verdicts, the margins, the comparison or the index.
std::string render_svg(const Document& document, const Options& options);

}  // namespace locksim::reports::diagram

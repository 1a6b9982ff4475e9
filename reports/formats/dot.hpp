#pragma once

#include <string>

#include "reports/options.hpp"
#include "reports/result.hpp"

namespace locksim::reports {

/// The causal graph of each trace, as one Graphviz digraph after another.
std::string render_dot(const Document& document, const Options& options);

}  // namespace locksim::reports

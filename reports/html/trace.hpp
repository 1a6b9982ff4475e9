#pragma once

#include <string>

#include "reports/result.hpp"

namespace locksim::reports::html {

/// A page lists no more rows than this for a trace: its first few and its last.
constexpr std::size_t most_rows = 500;

/// The diagram, the steps and the state panel. A row's id is `id_prefix` + "step-12".
std::string trace_view(const Property& property, const std::string& id_prefix, bool verbose);

}  // namespace locksim::reports::html

#pragma once

#include <string>

#include "reports/options.hpp"
#include "reports/result.hpp"

namespace locksim::reports {

/// For a pull request: GitHub's Markdown, with a Mermaid diagram for each trace.
std::string render_markdown(const Document& document, const Options& options);

}  // namespace locksim::reports

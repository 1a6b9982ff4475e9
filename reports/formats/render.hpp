#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/options.hpp"
#include "reports/result.hpp"

namespace locksim::reports {

/// Those that `render` takes: ".json", ".md", ...
std::vector<std::string> extensions();

/// The whole report in the format of a file with this extension. ".txt" is what a terminal shows.
/// Throws std::invalid_argument for an unknown extension.
std::string render(std::string_view extension, const Document& document,
                   const Options& options = {});

}  // namespace locksim::reports

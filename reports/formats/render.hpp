#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "reports/options.hpp"
#include "reports/result.hpp"

namespace locksim::reports {

/// Those that `render` takes: ".json", ".md", ...
std::vector<std::string> extensions();

/// The whole report in the format of a file with this extension. ".txt" is what a terminal shows.
/// Throws BadResult, and std::invalid_argument for an unknown extension.
std::string render(std::string_view extension, const nlohmann::ordered_json& result,
                   const Options& options = {});

}  // namespace locksim::reports

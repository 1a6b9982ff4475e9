#pragma once

#include <string>
#include <vector>

#include "analysis/scenario_run.hpp"

namespace locksim::cli {

/// Each file, the scenarios below each folder in order of name, and standard input for "-".
/// One that cannot be loaded comes back with its error.
std::vector<analysis::ScenarioRun> load_scenarios(const std::vector<std::string>& paths,
                                                  const LoadOptions& options);

/// A saved result, from a file or from standard input for "-". Throws InputError.
reports::Document load_result(const std::string& path);

}  // namespace locksim::cli

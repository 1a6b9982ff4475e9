#pragma once

#include <string>

#include "models/scenario/scenario.hpp"

namespace locksim {

/// A commented scenario to edit, with the programs' parameters and the faults that apply.
/// `files` holds the recipe if it is not built in.
std::string starter_scenario(const std::string& recipe, const std::string& workload,
                             const SourceFiles& files = {});

}  // namespace locksim

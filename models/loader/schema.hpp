#pragma once

#include <string>

namespace locksim {

/// The JSON Schema (draft 7) of a scenario, with the parameters of every built-in program.
std::string scenario_schema();

}  // namespace locksim

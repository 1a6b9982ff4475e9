#pragma once

#include <string_view>

#include "models/program/declaration.hpp"
#include "models/scenario/catalog.hpp"

namespace locksim {

/// What the built-in program says about itself, with its defaults.
Declaration builtin_declaration(ProgramRole role, std::string_view name);
/// A program's parameter, as a field of `lock` or `workload`.
Field field_of(const Parameter& parameter);

}  // namespace locksim

#pragma once

#include <string>

#include "models/program/memory_view.hpp"

// The variables of the Lua functions that are running: their locals and their upvalues.

namespace locksim::program {

struct Variables {
  /// {level, index, value} for each that holds plain data to which nothing else refers. An
  /// upvalue's index is negative.
  Value data = Value::of_items();
  /// Describes the others, and all that they reach. Within one run of a method, equal texts mean
  /// that none of it has changed.
  std::string surroundings;
};

/// Belongs in a native.
Variables read_variables(lua::Sandbox& lua, MemoryView& memory);
/// Belongs in a native that was called from the same place as when `data` was read.
void set_variables(lua::Sandbox& lua, const Value& data);

}  // namespace locksim::program

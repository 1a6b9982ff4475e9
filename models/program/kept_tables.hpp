#pragma once

#include <map>
#include <set>

#include "models/program/memory_view.hpp"

namespace locksim::program {

/// Where each table lies in the fields that a run of a method has touched.
///
/// Fields, arguments and results are stored as plain values, so a table that is in two places would
/// become two tables. One that passes from method to method goes as its place in memory instead.
class KeptTables {
 public:
  KeptTables(lua::Sandbox& lua, MemoryView& memory);
  /// For a procedure's `self`, which lies at `index` and has passed Sandbox::to_value.
  KeptTables(lua::Sandbox& lua, int index);

  /// Refuses a table that lies in two places.
  void require_unshared() const;
  /// The value at `index`, for push_passed.
  Value to_passed(int index);
  /// Nil unless the value at `index` is a kept table.
  [[nodiscard]] Value path_of(int index) const;

 private:
  void add(Value& path);
  void refer_to_kept(Value& value);

  lua::Sandbox& lua_;
  std::map<const void*, Value> paths_;  ///< Each is {memory, field, keys...}.
  std::set<std::string> shared_;
};

/// Pushes a value that was passed to or from a method. No other task may have run since.
void push_passed(lua::Sandbox& lua, MemoryView& memory, const Value& value);

}  // namespace locksim::program

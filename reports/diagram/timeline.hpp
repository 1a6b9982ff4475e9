#pragma once

#include <vector>

#include "reports/result.hpp"

// The order of things from left to right. Every lane shares it, so order and overlap stay true.

namespace locksim::reports::diagram {

/// A place on the time axis: steps that happen together, the end of an interval, or a fold.
struct Column {
  Millis at = 0;
  Millis until = 0;        ///< Later than `at` only for a fold.
  std::size_t folded = 0;  ///< How many steps it hides.
  bool repeats = false;    ///< The hidden steps only repeat ones that are shown.
};

struct Timeline {
  /// In order of time. The last is the picture's right edge, and has no step.
  std::vector<Column> columns;
  std::vector<std::size_t> column_of;  ///< For each step.

  [[nodiscard]] bool shows(std::size_t step) const { return columns[column_of[step]].folded == 0; }
  [[nodiscard]] std::size_t edge() const { return columns.size() - 1; }
  /// The first column that is not over before `time`, or else the edge.
  [[nodiscard]] std::size_t column_at(Millis time) const;
};

/// However long the trace, no more steps than this are drawn.
constexpr std::size_t most_steps_shown = 300;

/// The property must have a trace.
Timeline make_timeline(const Property& property);

}  // namespace locksim::reports::diagram

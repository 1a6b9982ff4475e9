#pragma once

#include <string>
#include <vector>

#include "reports/result.hpp"

namespace locksim::reports::diagram {

/// A space-time diagram. Marks name the steps that they show in `data-steps`.
struct Drawing {
  int width = 0;
  int height = 0;
  std::string content;      ///< For `svg_root`.
  std::vector<int> step_x;  ///< Where each step is.
};

/// The property must have a trace.
Drawing draw_trace(const Property& property);

}  // namespace locksim::reports::diagram

#pragma once

#include <string>
#include <vector>

#include "analysis/explain/history.hpp"

namespace locksim::explain {

/// See docs/results.md.
struct Interval {
  std::string actor;
  std::string kind;
  std::string owner;
  std::string key;
  Index start = 0;
  Found end_step;
  std::optional<Millis> end;
};

/// In the order in which they start.
std::vector<Interval> find_intervals(const History& history);

}  // namespace locksim::explain

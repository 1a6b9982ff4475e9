#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "sim/time_text.hpp"

namespace locksim::trace {

using sim::duration_text;
using sim::time_text;

/// "a", "a and b", "a, b and c"
inline std::string listing(const std::vector<std::string>& parts) {
  if (parts.size() < 2) return parts.empty() ? "" : parts.front();
  return fmt::format("{} and {}", fmt::join(parts.begin(), parts.end() - 1, ", "), parts.back());
}

/// "once", "twice", "3 times"
inline std::string times_text(std::size_t count) {
  if (count == 1) return "once";
  return count == 2 ? "twice" : fmt::format("{} times", count);
}

/// " (detail)", or nothing.
inline std::string aside(const std::string& detail) {
  return detail.empty() ? "" : " (" + detail + ")";
}

}  // namespace locksim::trace

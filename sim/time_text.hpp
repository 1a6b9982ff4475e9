#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <string>

#include "sim/time.hpp"

// Inline, so that stories and reports write times alike without reports linking the engine.

namespace locksim::sim {

/// A point in a trace, in seconds: "30.001".
inline std::string time_text(Millis millis) {
  const Millis size = std::abs(millis);
  return fmt::format("{}{}.{:03}", millis < 0 ? "-" : "", size / 1000, size % 1000);
}

/// As people read it, and exact: "4 ms", "30 s", "24.951 s", "2 min", "-1.500 s".
inline std::string duration_text(Millis millis) {
  constexpr Millis minute = 60'000;
  constexpr Millis hour = 60 * minute;
  const Millis size = std::abs(millis);
  if (size < 1000) return fmt::format("{} ms", millis);
  if (size % hour == 0) return fmt::format("{} h", millis / hour);
  if (size > minute && size % minute == 0) return fmt::format("{} min", millis / minute);
  if (size % 1000 == 0) return fmt::format("{} s", millis / 1000);
  return time_text(millis) + " s";
}

}  // namespace locksim::sim

#pragma once

#include <cstdint>
#include <stdexcept>

namespace locksim::sim {

using Millis = std::int64_t;

/// The upper end of a range that has none.
inline constexpr Millis forever = Millis{1} << 60;

/// The longest duration that a scenario may state. Zones are exact well beyond it.
inline constexpr Millis longest_duration = Millis{24} * 60 * 60 * 1000;

/// The longest that a model may wait for anything: 285,000 years, the most that a double counts
/// exactly.
inline constexpr Millis longest_timer = Millis{1} << 53;

/// Every whole millisecond from `min` to `max`, both included.
struct Range {
  Millis min = 0;
  Millis max = 0;
  bool operator==(const Range&) const = default;
};

/// The engine's name for an instant or a quantity. Models never see the number behind it.
using Variable = std::uint32_t;

/// Thrown by a model that cannot follow a run any further, as when its state outgrows a cap. The
/// run is cut there, so nothing can be proved.
struct CapReached : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace locksim::sim

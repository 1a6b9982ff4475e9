#pragma once

#include "analysis/confirm/plan.hpp"
#include "analysis/confirm/real_server.hpp"

namespace locksim::confirm {

/// A real server did something other than the trace says.
struct Mismatch : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// How a server's clock is wrong, as far as the trace has got.
struct ClockFaults {
  Millis offset = 0;
  bool jumped = false;
  double drift = 0;

  /// How far the clock can be out after measuring so long.
  [[nodiscard]] Millis drift_over(Millis duration) const;
};

/// Requires the server to hold the keys that the step lists, with their TTLs and string values, and
/// no others. A deadline that drift explains is moved to the trace's; returns whether any was.
bool match_keys(const TraceStep& step, RealServer& server, const ClockFaults& clock);

}  // namespace locksim::confirm

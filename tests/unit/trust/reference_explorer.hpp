#pragma once

#include "models/world/setup.hpp"
#include "tests/unit/trust/answer.hpp"

namespace locksim::test {

struct ReferenceOptions {
  world::RedisTimings redis;
  std::size_t most_steps = 0;
  /// Whether it remembers what Lua and Redis gave, in a table of its own. That is many times
  /// faster.
  bool remembers_outputs = true;
};

/// Tries every event and every choice in every millisecond, with numbers for times. It runs the
/// rules and the property's monitor with no shortcut, and copies and compares states whole. Nothing
/// else of `check` takes part. It suits only durations of a few milliseconds.
Answer explore_by_reference(const Scenario& scenario, const ReferenceOptions& options);

}  // namespace locksim::test

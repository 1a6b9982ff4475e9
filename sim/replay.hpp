#pragma once

#include "sim/path.hpp"
#include "sim/schedule.hpp"

namespace locksim::sim {

enum class Strictness : std::uint8_t {
  exact,    ///< Every entry must fit.
  lenient,  ///< Entries that do not fit are skipped, and overdue events that are not listed happen.
};

struct Replay {
  bool violation = false;
  Schedule schedule;  ///< What happened. It is a run of the model, whatever was asked for.
  Path path;
  std::string divergence;  ///< Why there was no violation.
  int faults = 0;
};

/// Runs a schedule with concrete times, checking each against the range that the model gave it.
Replay replay(Model& model, const Schedule& schedule, Strictness strictness);

/// Replays leniently. A schedule may come from a model whose actors stop sooner, so if that shows
/// no violation, each actor in turn gets what it has left to do out of the way.
Replay adapt(Model& model, const Schedule& schedule);

/// A run with the same violation and no more faults, actors or steps, in that order of importance;
/// and with the earliest times and the smallest faults that it allows.
Replay shrink(Model& model, const Schedule& schedule);

}  // namespace locksim::sim

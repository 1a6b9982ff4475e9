#pragma once

#include "models/world/world.hpp"

// Running a task's Lua, from one action to the next.

namespace locksim::world {

/// What that Lua does, as patterns over the atoms of the evaluation.
struct CodeOutput : Output {
  Pattern continuation;
  Pattern client;
  Pattern process;
  Pattern ledger;
  Footprint footprint;
};

/// Changes nothing in the state.
const CodeOutput& evaluate_code(World& world, int client, const Task& task, Answerer& answerer);

/// Gives a task its answer and runs it up to its next action, for which it is then poised.
void run_code(World& world, int client, Task& task);

}  // namespace locksim::world

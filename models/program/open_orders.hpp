#pragma once

#include <functional>

#include "models/program/continuation.hpp"
#include "models/program/program.hpp"

// Most code gives the same result for every order of a list that has none: it counts, or takes the
// largest. Picking an order for it would multiply the states for nothing. So an order stays open:
// each step is run in every order, and the oracle picks one only once they lead to different
// things. Until then no order has been ruled out, so none is lost.

namespace locksim::program {

/// All that a task's step reads and changes.
struct TaskState {
  Continuation continuation;
  Memories memories;
};

using TaskStep = std::function<void(TaskState&, Oracle&)>;

/// Takes the step. Asks `oracle` for orders only if they matter, or are too many to try.
/// The footprint covers every order that is still open.
void step_in_any_order(TaskState& state, Oracle& oracle, const TaskStep& step);

}  // namespace locksim::program

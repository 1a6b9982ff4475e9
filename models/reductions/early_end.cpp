// Leaves out: the rest of a run in which too few clients are left to break the property.
//
// Sound because a main task that has ended never starts again, and one that is at a dead end never
// enters the critical section. Applies to a monitor that says how many contenders it takes, and
// only once it has tested something.

#include <algorithm>

#include "models/reductions/reductions.hpp"

namespace locksim::world {
namespace {

class EarlyEnd {
 public:
  explicit EarlyEnd(const ReducedWorld& reduced) : reduced_(reduced) {}

  void operator()(const EventEnded& /*end*/) {
    if (!reduced_.monitor.has_tested() || reduced_.world.state.globals.opening != no_instant)
      return;
    int left = 0;
    for (const Client& client : reduced_.world.state.clients) {
      const Task* main = client.task(main_connection);
      if (main == nullptr || (client.inside == Access::none && is_dead_end(*main))) continue;
      if (++left == reduced_.interests.contenders) return;
    }
    reduced_.world.abandon();
  }

 private:
  bool is_dead_end(const Task& task) {
    if (reduced_.dead_ends.empty()) return false;
    const Shape& shape = *task.continuation.shape;
    if (shape.id >= dead_.size()) dead_.resize(2 * std::size_t{shape.id});
    std::optional<bool>& dead = dead_[shape.id];
    if (!dead)
      dead = reduced_.dead_ends.contains(reduced_.world.program->place_of(decode(shape.text)));
    return *dead;
  }

  ReducedWorld reduced_;
  std::vector<std::optional<bool>> dead_;  ///< By the id of a continuation's shape.
};

}  // namespace

void end_early(const ReducedWorld& reduced) {
  if (reduced.interests.contenders > 0) reduced.world.observe<EventEnded>(EarlyEnd(reduced));
}

}  // namespace locksim::world

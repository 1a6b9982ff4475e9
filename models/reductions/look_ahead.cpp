// Leaves out: the states of a task that waits only to compute, to sleep or to end. It does so as
// soon as its answer is known, and wakes once, for the first action that anybody can see.
//
// Sound because nothing else reads or changes what such acts use, so it makes no difference when
// they happen. A fault that would strike before one of them strikes before that action, or ends the
// task while it waits. Applies to a task that is alone in its process and cannot be interrupted, in
// programs that have no ledger.

#include <algorithm>

#include "models/reductions/reductions.hpp"
#include "models/world/clients/actions.hpp"
#include "models/world/clients/program_call.hpp"
#include "models/world/clients/progress.hpp"
#include "models/world/clients/tasks.hpp"
#include "models/world/events/events.hpp"
#include "models/world/faults/between_acts.hpp"

namespace locksim::world {
namespace {

constexpr int most_actions_ahead = 32;

class LookAhead {
 public:
  explicit LookAhead(const ReducedWorld& reduced)
      : world_(reduced.world),
        phases_are_read_(phases_are_read(world_.setup, reduced.interests)),
        has_ledger_(world_.program->uses_ledger()),
        seen_reports_(phases_are_read_
                          ? ~report_set(Report::note)
                          : reduced.interests.timed_reports | report_set(Report::broke)) {}

  void operator()(int client, Task& task) const {
    if (task.interruptible || has_ledger_ || !world_.runs_alone(client)) return;
    sim::Step& step = *world_.step;
    const bool writes_schedule = step.writes_schedule();
    // The first wake-up that is skipped may be a folded reply, which has its name already.
    bool named = world_.action_of(task).kind == Action::Kind::call;
    for (int actions = 0; actions < most_actions_ahead; ++actions) {
      step.choose_for(task.due);
      if (writes_schedule) decline_faults_before_act(world_, client, task);
      run_code(world_, client, task);
      const ActionPattern& action = world_.action_of(task);
      if (is_seen(client, action)) break;
      if (writes_schedule) decline_faults_before_act(world_, client, task);
      if (action.kind == Action::Kind::report) {
        give_answer(task, {}, task.due);
        report_progress(world_, client, task, action);
        continue;
      }
      if (!std::exchange(named, false) && writes_schedule) {
        step.stands_for(task.due,
                        event_name(world_, event_key(EventKind::wake, client, task.connection)));
      }
      if (action.kind == Action::Kind::finish) {
        end_task(world_, client, task.connection, Ending::orderly);
        break;
      }
      give_answer(task, world_.constants.no, step.after(task.due, *sleep_of(client, action)));
    }
    step.choose_for(no_instant);
  }

 private:
  [[nodiscard]] std::optional<Range> sleep_of(int client, const ActionPattern& action) const {
    if (action.kind != Action::Kind::wait || action.until != Action::Until::nothing)
      return std::nullopt;
    return fixed_length(action, world_.process_at(client).clock);
  }

  [[nodiscard]] bool is_seen(int client, const ActionPattern& action) const {
    if (action.kind == Action::Kind::report)
      return (seen_reports_ & report_set(action.report)) != 0;
    if (action.kind == Action::Kind::finish)
      return phases_are_read_ || can_see_close(world_, client);
    return !sleep_of(client, action);
  }

  World& world_;
  bool phases_are_read_;
  bool has_ledger_;
  unsigned seen_reports_;
};

}  // namespace

void look_ahead(const ReducedWorld& reduced) {
  reduced.world.shortcuts.runs_ahead = LookAhead(reduced);
}

}  // namespace locksim::world

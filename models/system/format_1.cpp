#include "models/system/format_1.hpp"

namespace locksim::world {

void offer_faults_as_format_1(World& world, PropertyKind property) {
  const Setup& setup = world.setup;
  const bool had_phases =
      setup.phased_faults != 0 ||
      setup.of_kind(FaultKind::thread_death, FaultKind::interrupt) != 0 ||
      (property != PropertyKind::mutual_exclusion && property != PropertyKind::lease_exclusion &&
       property != PropertyKind::declared);
  world.shortcuts.faults_before_act = [&world, had_phases](int client, const Task& task,
                                                           FaultSet faults) -> FaultSet {
    if (task.status == Task::Status::answered) return faults;
    const ActionPattern& action = world.action_of(task);
    switch (action.kind) {
      using enum Action::Kind;
      case read_clock:
      case call:
      case start_task:
      case repeat_task:
        return faults;
      case finish:
        return 0;
      case report:
        break;
      default:
        return world.runs_alone(client) ? faults & ~world.setup.of_kind(FaultKind::pause) : faults;
    }
    const Report report = action.report;
    const bool between_rounds =
        report == Report::released && had_phases && world.setup.clients[client].group->rounds > 1;
    return between_rounds || report == Report::enter || report == Report::leave ||
                   report == Report::downgrade
               ? faults
               : 0;
  };
}

}  // namespace locksim::world

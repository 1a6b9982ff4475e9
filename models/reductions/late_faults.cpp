// Leaves out: the moments at which a fault would begin before it can hold anything up.
//
// - A pause of a process is tried only before one of its acts. Until one is due, it stops nothing,
// and no
//   client of the process can change its phase.
// - A pause, a crash or a death is not tried before an act that nobody else can see or change. To
//   strike before the next act instead leaves the same state. The last act of a phase always counts
//   as seen by a fault that is confined to that phase.
// - A jump between two acts is tried only before a reading of the wall clock.
// - A stall or a partition is tried only when a message arrives. With replicas they are events too,
//   because the Sentinels count from when a master falls silent. Unless min-replicas-to-write
//   counts as well, such a partition must cut a master off from the Sentinels.

#include "models/reductions/reductions.hpp"
#include "models/world/clients/program_call.hpp"
#include "models/world/clients/progress.hpp"
#include "models/world/fault_budget.hpp"
#include "models/world/faults/client_faults.hpp"
#include "models/world/network/closing.hpp"

namespace locksim::world {
namespace {

/// Lets code run without any effect on the run, and notes whether it could have gone another way.
class DryRun final : public Answerer {
 public:
  int answer(const Query& /*query*/, const Sum& /*sum*/) override {
    has_branches = true;
    return 0;
  }
  Ref make(const Query& query, const Sum& /*sum*/) override {
    return {query.kind == Query::Kind::token ? Ref::token : Ref::quantity, unused_id_--};
  }

  bool has_branches = false;

 private:
  std::uint32_t unused_id_ = (1U << 30U) - 1;
};

class LateFaults {
 public:
  explicit LateFaults(const ReducedWorld& reduced)
      : world_(reduced.world),
        timed_reports_(reduced.interests.timed_reports),
        has_ledger_(world_.program->uses_ledger()) {}

  FaultSet operator()(int client, const Task& task, FaultSet faults) const {
    const FaultSet stops = faults & ~world_.setup.of_kind(FaultKind::clock_jump);
    if (task.status == Task::Status::answered)
      return stops != 0 && is_code_seen(client, task) ? stops : 0;
    const ActionPattern& action = world_.action_of(task);
    if (action.kind == Action::Kind::read_clock && action.wall) return faults;
    if (is_action_seen(client, action)) return stops;
    const FaultSet phased = stops & world_.setup.phased_faults;
    return phased != 0 && ends_phase(client, action) ? phased : 0;
  }

 private:
  [[nodiscard]] bool is_code_seen(int client, const Task& task) const {
    const bool alone = world_.runs_alone(client);
    if (alone && !has_ledger_) return false;
    try {
      DryRun dry_run;
      const Footprint& footprint = evaluate_code(world_, client, task, dry_run).footprint;
      return dry_run.has_branches || footprint.uses_ledger || (footprint.uses_memory && !alone);
    } catch (const std::runtime_error&) {
      return true;  // The real run says whether it can happen.
    }
  }

  [[nodiscard]] bool is_action_seen(int client, const ActionPattern& action) const {
    const bool has_company = !world_.runs_alone(client);
    switch (action.kind) {
      using enum Action::Kind;
      case read_clock:
      case call:
      case start_task:
      case repeat_task:
      case clear_inbox:
        return true;
      case wait:
        return has_company || action.until == Action::Until::message;
      case finish:
        return has_company || can_see_close(world_, client);
      case signal:
      case stop_task:
      case has_task:
        return has_company;
      case report:
        break;
    }
    return (timed_reports_ & report_set(action.report)) != 0;
  }

  [[nodiscard]] bool ends_phase(int index, const ActionPattern& action) const {
    const Client& client = world_.state.clients[index];
    return action.kind == Action::Kind::report &&
           phase_after(client, action.report) != client.phase;
  }

  World& world_;
  unsigned timed_reports_;
  bool has_ledger_;
};

}  // namespace

void begin_faults_late(const ReducedWorld& reduced) {
  const Setup& setup = reduced.world.setup;
  Shortcuts& shortcuts = reduced.world.shortcuts;
  shortcuts.faults_before_act = LateFaults(reduced);
  shortcuts.faults_as_events &=
      ~faults_where(reduced.world, setup.of_kind(FaultKind::pause), std::not_fn(can_outlast_phase));
  if (!setup.replicated) {
    shortcuts.faults_as_events &= ~setup.of_kind(FaultKind::partition, FaultKind::node_stall);
  }
  // A random run would end on such a partition, where a search only drops one successor.
  shortcuts.partitions_only_from_sentinels =
      setup.options.searching && setup.scenario.deployment.min_replicas_to_write == 0;
}

}  // namespace locksim::world

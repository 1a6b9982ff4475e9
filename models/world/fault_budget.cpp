#include "models/world/fault_budget.hpp"

namespace locksim::world {
namespace {

// A fault of no size has nothing to strike with.
bool has_effect(const Fault& fault) {
  using enum FaultKind;
  const FaultKind kind = fault.kind;
  if (kind == clock_jump) return fault.forward > 0 || fault.backward > 0;
  const bool sized = kind == pause || kind == partition || kind == node_stall ||
                     kind == message_delay || kind == clock_skew;
  return !sized || fault.up_to > 0;
}

}  // namespace

FaultSet aimed_at_client(const World& world, FaultSet faults, int client) {
  const Phase phase = world.state.clients[client].phase;
  return faults_where(world, faults & world.setup.clients[client].faults,
                      [&](const Fault& fault) { return !fault.during || *fault.during == phase; });
}

FaultSet aimed_at_process(const World& world, FaultSet faults, int client) {
  FaultSet aimed = 0;
  for (const int member : world.process_at(client).clients) {
    aimed |= aimed_at_client(world, faults, member);
  }
  return faults_where(world, aimed,
                      [](const Fault& fault) { return fault.task == TaskFilter::whole_process; });
}

FaultSet aimed_at_task(const World& world, FaultSet faults, int client, const Task& task) {
  const TaskFilter filter = task.is_main() ? TaskFilter::main : TaskFilter::background;
  return faults_where(world, aimed_at_client(world, faults, client),
                      [&](const Fault& fault) { return fault.task == filter; });
}

int strikes_left(const World& world, FaultSet faults) {
  int left = 0;
  for (; faults != 0; faults &= faults - 1) {
    const int index = std::countr_zero(faults);
    left += world.scenario.faults[index].max - world.state.globals.strikes[index];
  }
  return left;
}

void update_open_faults(World& world) {
  Globals& globals = world.state.globals;
  globals.open_faults = 0;
  int total = 0;
  for (std::size_t index = 0; index < world.scenario.faults.size(); ++index) {
    const Fault& fault = world.scenario.faults[index];
    total += globals.strikes[index];
    if (globals.strikes[index] < fault.max && has_effect(fault)) {
      globals.open_faults |= FaultSet{1} << index;
    }
  }
  if (globals.faults_over || total == world.scenario.max_faults) globals.open_faults = 0;
}

const Fault& count_strike(World& world, int index) {
  ++world.state.globals.strikes[index];
  update_open_faults(world);
  world.tell(FaultStruck{index});
  return world.scenario.faults[index];
}

const Fault* offer(World& world, const sim::Topic& topic, FaultSet faults) {
  if (faults == 0) return nullptr;
  const int option = world.step->choose(topic, std::popcount(faults) + 1);
  if (option == 0) return nullptr;
  for (int skipped = 1; skipped < option; ++skipped) faults &= faults - 1;
  return &count_strike(world, std::countr_zero(faults));
}

}  // namespace locksim::world

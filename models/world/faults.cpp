#include "models/world/faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "models/world/client_faults.hpp"
#include "models/world/clock_faults.hpp"
#include "models/world/failover.hpp"
#include "models/world/outages.hpp"
#include "models/world/servers.hpp"

namespace locksim::world {
namespace {

struct Rule {
  FaultKind kind;
  EventKind event;
  Ways (*ways)(const World&, const Fault&, int actor);
  void (*strike)(World&, const Fault&, int actor, int way);
  bool at_opening = false;  ///< It lasts the whole run, so it strikes before anything else.
};

constexpr EventKind on_client = EventKind::client_fault;
constexpr EventKind on_server = EventKind::server_fault;

// Faults that are not here are offered where they can be seen: see pauses.cpp and network.cpp.
constexpr std::array<Rule, 15> rules{{
    {FaultKind::pause, on_client, ways_to_pause, pause_now},
    {FaultKind::client_crash, on_client, ways_to_crash_client, crash_client},
    {FaultKind::thread_death, on_client, ways_to_kill_task, kill_task},
    {FaultKind::interrupt, on_client, ways_to_interrupt, interrupt},
    {FaultKind::clock_jump, on_client, ways_to_jump_client_clock, jump_client_clock},
    {FaultKind::clock_skew, on_client, ways_to_skew_client_clock, jump_client_clock, true},
    {FaultKind::clock_drift, on_client, ways_to_drift_client_clock, drift_client_clock, true},
    {FaultKind::clock_jump, on_server, ways_to_jump_server_clock, jump_server_clock},
    {FaultKind::clock_skew, on_server, ways_to_skew_server_clock, jump_server_clock, true},
    {FaultKind::clock_drift, on_server, ways_to_drift_server_clock, drift_server_clock, true},
    {FaultKind::node_crash, on_server, ways_to_crash_server, crash_server},
    {FaultKind::node_stall, on_server, ways_to_stall, stall_server},
    {FaultKind::partition, on_server, ways_to_partition, partition_server},
    {FaultKind::eviction, on_server, ways_to_evict, evict_key},
    {FaultKind::manual_failover, on_server, ways_to_fail_over, fail_over_manually},
}};

const Fault& count_strike(World& world, int index) {
  ++world.state.globals.strikes[index];
  update_open_faults(world);
  world.coverage |= std::uint64_t{1} << index;
  world.disturbed = true;
  return world.scenario.faults[index];
}

void list_strikes(const World& world, const Rule& rule, int index,
                  std::vector<sim::Event>& events) {
  const Fault& fault = world.scenario.faults[index];
  const auto list = [&](int actor) {
    for (const int way : rule.ways(world, fault, actor)) {
      EventKey key = event_key(rule.event, actor, way);
      key.fault = static_cast<std::uint8_t>(index);
      events.push_back({key.id(), any_time});
    }
  };
  if (rule.kind == FaultKind::manual_failover) return list(world.state.globals.master);
  if (rule.event == on_server) return void(std::ranges::for_each(fault.servers, list));
  for (const int client : fault.clients) {
    if (aimed_at_client(world, FaultSet{1} << index, client) != 0) list(client);
  }
}

// A fault of no size has nothing to strike with.
bool has_effect(const Fault& fault) {
  using enum FaultKind;
  const FaultKind kind = fault.kind;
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

FaultSet aimed_at_task(const World& world, FaultSet faults, const Task& task) {
  const TaskFilter filter = task.lane == main_lane ? TaskFilter::main : TaskFilter::background;
  return faults_where(world, faults, [&](const Fault& fault) { return fault.task == filter; });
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
  if (globals.probing || total == world.scenario.max_faults) globals.open_faults = 0;
}

const Fault* offer(World& world, const sim::Topic& topic, FaultSet faults) {
  if (faults == 0) return nullptr;
  const int option = world.step->choose(topic, std::popcount(faults) + 1);
  if (option == 0) return nullptr;
  for (int skipped = 1; skipped < option; ++skipped) faults &= faults - 1;
  return &count_strike(world, std::countr_zero(faults));
}

void list_faults(const World& world, std::vector<sim::Event>& events) {
  if (world.state.globals.open_faults == 0) return;
  const bool opening = world.state.globals.opening != no_instant;
  for (const Rule& rule : rules) {
    if (rule.at_opening != opening) continue;
    for (FaultSet open = open_faults(world, rule.kind) & world.setup.at_any_moment; open != 0;
         open &= open - 1) {
      list_strikes(world, rule, std::countr_zero(open), events);
    }
  }
}

std::string fault_event_name(const World& world, EventKey event) {
  const Fault& fault = world.scenario.faults[event.fault];
  const auto earlier = std::count_if(&world.scenario.faults[0], &fault,
                                     [&](const Fault& other) { return other.kind == fault.kind; });
  return fmt::format(
      "{}: {}{}{}",
      event.kind == on_client ? world.client_name(event.actor) : world.server_name(event.actor),
      fault.name, earlier == 0 ? "" : fmt::format("[{}]", earlier),
      event.index == 0 ? "" : fmt::format(" #{}", event.index + 1));
}

void strike_actor(World& world, EventKey event) {
  const Fault& fault = count_strike(world, event.fault);
  std::ranges::find_if(rules, [&](const Rule& rule) {
    return rule.kind == fault.kind && rule.event == event.kind;
  })->strike(world, fault, event.actor, event.index);
}

}  // namespace locksim::world

#include "models/world/faults/table.hpp"

#include <algorithm>
#include <numeric>

#include "models/world/fault_budget.hpp"
#include "models/world/faults/client_faults.hpp"
#include "models/world/faults/clock_faults.hpp"
#include "models/world/faults/outages.hpp"
#include "models/world/servers/serving.hpp"

namespace locksim::world {
namespace {

struct FaultRule {
  FaultKind kind;
  EventKind event;
  Variants (*variants)(const World&, const Fault&, int actor);
  void (*strike)(World&, const Fault&, int actor, int variant);
  bool at_opening = false;  ///< It lasts the whole run, so it strikes before anything else.
};

Variants eviction_variants(const World& world, const Fault& /*fault*/, int server) {
  Variants timers(world.state.servers[server].data.shape->timers.size());
  std::iota(timers.begin(), timers.end(), 0);
  return timers;
}

constexpr EventKind on_client = EventKind::client_fault;
constexpr EventKind on_server = EventKind::server_fault;

constexpr auto fault_rules = std::to_array<FaultRule>({
    {FaultKind::pause, on_client, pause_variants, begin_pause},
    {FaultKind::client_crash, on_client, client_crash_variants, crash_client},
    {FaultKind::thread_death, on_client, death_variants, kill_task},
    {FaultKind::interrupt, on_client, interrupt_variants, interrupt},
    {FaultKind::clock_jump, on_client, client_step_variants, step_client_clock},
    {FaultKind::clock_skew, on_client, client_step_variants, step_client_clock, true},
    {FaultKind::clock_drift, on_client, client_drift_variants, drift_client_clock, true},
    {FaultKind::clock_jump, on_server, server_step_variants, step_server_clock},
    {FaultKind::clock_skew, on_server, server_step_variants, step_server_clock, true},
    {FaultKind::clock_drift, on_server, server_drift_variants, drift_server_clock, true},
    {FaultKind::node_crash, on_server, server_crash_variants, crash_server},
    {FaultKind::node_stall, on_server, stall_variants, stall_server},
    {FaultKind::partition, on_server, partition_variants, partition_server},
    {FaultKind::eviction, on_server, eviction_variants, evict_key},
    {FaultKind::manual_failover, on_server, failover_variants, fail_over_manually},
});

void list_strikes(const World& world, const FaultRule& rule, int index,
                  std::vector<sim::Event>& events) {
  const Fault& fault = world.scenario.faults[index];
  const auto list = [&](int actor) {
    for (const int variant : rule.variants(world, fault, actor)) {
      EventKey key = event_key(rule.event, actor, variant);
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

}  // namespace

FaultSet faults_at_any_moment(const World& world) {
  using enum FaultKind;
  return world.state.globals.open_faults & world.shortcuts.faults_as_events &
         ~world.setup.of_kind(message_delay, message_loss, error_reply);
}

void list_faults(const World& world, std::vector<sim::Event>& events) {
  const FaultSet listed = faults_at_any_moment(world);
  if (listed == 0) return;
  const bool opening = world.state.globals.opening != no_instant;
  for (const FaultRule& rule : fault_rules) {
    if (rule.at_opening != opening) continue;
    for (FaultSet open = listed & world.setup.of_kind(rule.kind); open != 0; open &= open - 1) {
      list_strikes(world, rule, std::countr_zero(open), events);
    }
  }
}

sim::EventName fault_event_name(const World& world, EventKey event) {
  const Fault& fault = world.scenario.faults[event.fault];
  const FaultSet earlier = world.setup.of_kind(fault.kind) & ((FaultSet{1} << event.fault) - 1);
  return {event.kind == on_client ? world.client_name(event.actor) : world.server_name(event.actor),
          fault.name, "", std::popcount(earlier), event.index};
}

void strike_actor(World& world, EventKey event) {
  const Fault& fault = count_strike(world, event.fault);
  std::ranges::find_if(fault_rules, [&](const FaultRule& rule) {
    return rule.kind == fault.kind && rule.event == event.kind;
  })->strike(world, fault, event.actor, event.index);
}

}  // namespace locksim::world

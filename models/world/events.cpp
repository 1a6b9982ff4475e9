#include "models/world/events.hpp"

#include <fmt/format.h>

#include <numeric>

#include "models/world/availability.hpp"
#include "models/world/calls.hpp"
#include "models/world/failover.hpp"
#include "models/world/faults.hpp"
#include "models/world/network.hpp"
#include "models/world/outages.hpp"
#include "models/world/pauses.hpp"
#include "models/world/persistence.hpp"
#include "models/world/replication.hpp"
#include "models/world/servers.hpp"
#include "models/world/tasks.hpp"

namespace locksim::world {
namespace {

/// An event that is due at one member of a server.
struct ServerAlarm {
  EventKind kind;
  Instant Server::*due;
  std::string_view name;
  void (*rule)(World&, int server);
};

// In the order of EventKind.
constexpr std::array<ServerAlarm, 7> server_alarms{{
    {EventKind::fsync, &Server::fsync, "fsync", finish_fsync},
    {EventKind::restart, &Server::restart, "restart", restart_server},
    {EventKind::stall_end, &Server::stall_end, "end of stall", end_stall},
    {EventKind::heal, &Server::heal, "end of partition", heal_partition},
    {EventKind::follow, &Server::follow, "follows the new master", follow_new_master},
    {EventKind::demotion, &Server::demotion, "demotion", demote},
    {EventKind::fence, &Server::fence, "stops serving", fence},
}};

const ServerAlarm& alarm_of(EventKind kind) {
  return server_alarms.at(static_cast<int>(kind) - static_cast<int>(EventKind::fsync));
}

void add(std::vector<sim::Event>& events, Instant due, EventKind kind, int actor,
         std::size_t index = 0) {
  if (due != no_instant) events.push_back({event_key(kind, actor, index).id(), due});
}

void list_client_events(const World& world, int index, std::vector<sim::Event>& events) {
  const Client& client = world.state.clients[index];
  for (const Task& task : client.tasks) add(events, task.due, EventKind::wake, index, task.lane);
  Instant deadline = no_instant;
  for (std::size_t i = 0; i < client.exchanges.size(); ++i) {
    const Exchange& exchange = client.exchanges[i];
    add(events, exchange.due, EventKind::arrival, index, i);
    // The requests of one call time out together.
    if (exchange.deadline == no_instant || exchange.deadline == deadline) continue;
    deadline = exchange.deadline;
    add(events, deadline, EventKind::timeout, index, i);
  }
  const Process& process = world.process_at(index);
  if (process.clients[0] == index) add(events, process.resume, EventKind::resume, index);
}

void list_server_events(const World& world, int index, std::vector<sim::Event>& events) {
  const Server& server = world.state.servers[index];
  const std::vector<std::uint32_t>& timers = server.data.shape->timers;
  for (std::size_t i = 0; i < timers.size(); ++i) {
    add(events, server.data.refs[timers[i]].id, EventKind::timer, index, i);
  }
  if (!world.setup.troubled_servers && !world.setup.replicated) return;
  for (std::size_t i = 0; i < server.stream.size(); ++i) {
    add(events, server.stream[i].due, EventKind::replicate, index, i);
  }
  for (const ServerAlarm& alarm : server_alarms) add(events, server.*alarm.due, alarm.kind, index);
}

std::string arrival_name(const World& world, int client, std::size_t index) {
  constexpr std::array<std::string_view, 7> stages{
      "request to", "close at", "", "WAIT limit at", "reply from", "message from", "no reply from"};
  const auto& exchanges = world.state.clients[client].exchanges;
  const Exchange& exchange = exchanges[index];
  std::size_t place = exchange.slot;
  if (exchange.stage != Exchange::Stage::reply) {
    place =
        std::count_if(exchanges.begin(), exchanges.begin() + static_cast<std::ptrdiff_t>(index),
                      [&](const Exchange& other) {
                        return same_connection(other, exchange) && other.stage == exchange.stage;
                      });
  }
  return fmt::format("{} {}{}{}", stages.at(static_cast<std::size_t>(exchange.stage)),
                     world.server_name(exchange.server), task_label(exchange.lane),
                     place == 0 ? "" : fmt::format(" #{}", place + 1));
}

std::string client_event_name(const World& world, EventKey event) {
  const Client& client = world.state.clients[event.actor];
  if (event.kind == EventKind::arrival) return arrival_name(world, event.actor, event.index);
  if (event.kind == EventKind::timeout) {
    return "timeout" + task_label(client.exchanges[event.index].lane);
  }
  return (client.started ? "goes on" : "starts") + task_label(static_cast<Lane>(event.index));
}

}  // namespace

void list_events(const World& world, int actor, std::vector<sim::Event>& events) {
  if (actor < world.client_count()) return list_client_events(world, actor, events);
  const int server = actor - world.client_count();
  if (server < world.server_count()) return list_server_events(world, server, events);
  const Globals& globals = world.state.globals;
  add(events, globals.opening, EventKind::opening, 0);
  add(events, globals.failover, EventKind::failover, 0);
  add(events, globals.quiet, EventKind::quiet, 0);
}

std::string task_label(Lane lane) {
  if (lane == main_lane) return "";
  if (lane < first_closed_lane) return fmt::format(" (task {})", lane);
  return fmt::format(" (old connection {})", lane - first_closed_lane + 1);
}

std::string event_name(const World& world, EventKey event) {
  switch (event.kind) {
    case EventKind::wake:
    case EventKind::arrival:
    case EventKind::timeout:
      return world.client_name(event.actor) + ": " + client_event_name(world, event);
    case EventKind::resume: {
      const int first = std::ranges::min(world.process_at(event.actor).clients, {},
                                         [&](int client) { return world.client_identity[client]; });
      return world.client_name(first) + ": end of pause";
    }
    case EventKind::timer:
      return fmt::format("{}: expiry #{}", world.server_name(event.actor), event.index + 1);
    case EventKind::replicate:
      return fmt::format("{}: write #{}", world.server_name(event.actor), event.index + 1);
    case EventKind::opening:
      return "all: begin";
    case EventKind::failover:
      return "sentinels: failover";
    case EventKind::quiet:
      return "all: quiet";
    case EventKind::client_fault:
    case EventKind::server_fault:
      return fault_event_name(world, event);
    default:
      return fmt::format("{}: {}", world.server_name(event.actor), alarm_of(event.kind).name);
  }
}

void begin_run(World& world) {
  world.arena.clear();
  std::iota(world.client_identity.begin(), world.client_identity.end(), 0);
  std::iota(world.server_identity.begin(), world.server_identity.end(), 0);
  if (auto* records = world.setup.options.records) {
    world.recorder = std::make_unique<Recorder>(world, *records);
  }
  State& state = world.state;
  state.globals = {};
  update_open_faults(world);
  for (Process& process : state.processes) process = {};
  for (int index = 0; index < world.client_count(); ++index) {
    const ClientSetup& fixed = world.setup.clients[index];
    Client& client = world.client(index) = {.process = fixed.process};
    if (world.setup.tracks_holds) client.holds.resize(fixed.keys.size());
    state.processes[fixed.process].clients.push_back(index);
  }
  const Deployment& deployment = world.scenario.deployment;
  for (int index = 0; index < world.server_count(); ++index) {
    const bool replica =
        index >= deployment.nodes && index < deployment.nodes + deployment.replicas;
    world.server(index) = {.upstream = replica ? 0 : nobody};
  }
  if (world.setup.of_kind(FaultKind::clock_skew, FaultKind::clock_drift) != 0) {
    state.globals.opening = world.now();
  } else {
    schedule_starts(world);
  }
}

void handle(World& world, EventKey event) {
  switch (event.kind) {
    case EventKind::wake:
      return wake_task(world, event.actor, static_cast<Lane>(event.index));
    case EventKind::arrival:
      return arrive(world, event.actor, event.index);
    case EventKind::timeout:
      return time_out(world, event.actor, event.index);
    case EventKind::resume:
      return resume_process(world, event.actor);
    case EventKind::timer:
      return fire_timer(world, event.actor, event.index);
    case EventKind::replicate:
      return apply_write(world, event.actor, event.index);
    case EventKind::opening:
      world.state.globals.opening = no_instant;
      return schedule_starts(world);
    case EventKind::failover:
      return fail_over(world);
    case EventKind::quiet:
      return end_quiet(world);
    case EventKind::client_fault:
    case EventKind::server_fault:
      return strike_actor(world, event);
    default:
      world.server(event.actor).*alarm_of(event.kind).due = no_instant;
      return alarm_of(event.kind).rule(world, event.actor);
  }
}

}  // namespace locksim::world

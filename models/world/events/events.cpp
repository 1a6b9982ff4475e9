#include "models/world/events/events.hpp"

#include <algorithm>
#include <numeric>

#include "models/world/clients/calls.hpp"
#include "models/world/clients/tasks.hpp"
#include "models/world/events/arrival.hpp"
#include "models/world/events/running.hpp"
#include "models/world/fault_budget.hpp"
#include "models/world/faults/client_faults.hpp"
#include "models/world/faults/outages.hpp"
#include "models/world/faults/table.hpp"
#include "models/world/servers/failover.hpp"
#include "models/world/servers/persistence.hpp"
#include "models/world/servers/replication.hpp"
#include "models/world/servers/serving.hpp"

namespace locksim::world {
namespace {

/// An event that is due at one member of a server.
struct ServerAlarm {
  Instant Server::*due;
  const char* name;
  void (*rule)(World&, int server);
};

constexpr auto server_alarms = std::to_array<ServerAlarm>({
    {&Server::fsync, "fsync", finish_fsync},
    {&Server::restart, "restart", restart_server},
    {&Server::stall_end, "stall-end", end_stall},
    {&Server::heal, "heal", heal_partition},
    {&Server::follow, "follow", follow_new_master},
    {&Server::demotion, "demotion", demote},
    {&Server::stop_serving, "stop-serving", stop_serving},
});

void add(std::vector<sim::Event>& events, Instant due, EventKind kind, int actor,
         std::size_t index = 0) {
  if (due != no_instant) events.push_back({event_key(kind, actor, index).id(), due});
}

void list_client_events(const World& world, int index, std::vector<sim::Event>& events) {
  const Client& client = world.state.clients[index];
  for (const Task& task : client.tasks) {
    add(events, task.due, EventKind::wake, index, task.connection);
    add(events, task.resume, EventKind::resume, index, task.connection);
  }
  Instant deadline = no_instant;
  for (std::size_t i = 0; i < client.messages.size(); ++i) {
    const Message& message = client.messages[i];
    add(events, message.due, EventKind::arrival, index, i);
    // The requests of one call time out together.
    if (message.deadline == no_instant || message.deadline == deadline) continue;
    deadline = message.deadline;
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
  if (!world.setup.troubled_servers && !world.setup.replicated && !server.disk_behind) return;
  for (std::size_t i = 0; i < server.stream.size(); ++i) {
    add(events, server.stream[i].due, EventKind::replicate, index, i);
  }
  for (std::size_t i = 0; i < server_alarms.size(); ++i) {
    add(events, server.*server_alarms[i].due, EventKind::server_alarm, index, i);
  }
}

const char* arrival_kind(Message::Stage stage) {
  switch (stage) {
    using enum Message::Stage;
    case request:
      return "request";
    case close:
      return "close";
    case replica_wait:
      return "wait-limit";
    case reply:
      return "reply";
    case push:
      return "push";
    case failure:
      return "failure";
    case blocked:
    case unsent:
      break;
  }
  throw std::logic_error("a message that is not on its way is due");
}

sim::EventName arrival_name(const World& world, int client, std::size_t index) {
  const auto& messages = world.state.clients[client].messages;
  const Message& message = messages[index];
  const auto is_alike = [&](const Message& other) {
    return other.shares_connection(message) && other.stage == message.stage;
  };
  const auto place = message.stage == Message::Stage::reply
                         ? message.slot
                         : std::count_if(messages.data(), &message, is_alike);
  return {world.client_name(client), arrival_kind(message.stage), world.server_name(message.server),
          message.connection, static_cast<int>(place)};
}

void pass_to_rule(World& world, EventKey event) {
  const int actor = event.actor;
  Globals& globals = world.state.globals;
  switch (event.kind) {
    case EventKind::wake:
      wake_task(world, actor, static_cast<ConnectionId>(event.index));
      return run_ready_task(world, actor);
    case EventKind::arrival:
    case EventKind::timeout:
      (event.kind == EventKind::arrival ? arrive : time_out)(world, actor, event.index);
      run_ready_task(world, actor);
      return resend_requests(world, actor);
    case EventKind::resume:
      if (event.index != main_connection) {
        resume_task(world, actor, static_cast<ConnectionId>(event.index));
        return run_ready_task(world, actor);
      }
      resume_process(world, actor);
      for (const int member : world.process_at(actor).clients) resend_requests(world, member);
      return;
    case EventKind::timer:
      return fire_timer(world, actor, event.index);
    case EventKind::replicate:
      return apply_write(world, actor, event.index);
    case EventKind::server_alarm:
      world.server(actor).*server_alarms[event.index].due = no_instant;
      return server_alarms[event.index].rule(world, actor);
    case EventKind::opening:
      globals.opening = no_instant;
      return schedule_starts(world);
    case EventKind::failover:
      return fail_over(world);
    case EventKind::alarm:
      globals.alarm = no_instant;
      world.touch(world.global_actor());
      return world.tell(AlarmRang{});
    case EventKind::client_fault:
      strike_actor(world, event);
      return run_ready_task(world, actor);
    case EventKind::server_fault:
      return strike_actor(world, event);
    case EventKind::shortcut:
      return world.shortcuts.fire(event);
  }
}

void reset_state(World& world) {
  std::iota(world.client_identity.begin(), world.client_identity.end(), 0);
  std::iota(world.server_identity.begin(), world.server_identity.end(), 0);
  State& state = world.state;
  state.globals = {};
  update_open_faults(world);
  for (Process& process : state.processes) process = {};
  for (int index = 0; index < world.client_count(); ++index) {
    const int process = world.setup.clients[index].process;
    world.client(index) = {.process = process};
    state.processes[process].clients.push_back(index);
  }
  const Deployment& deployment = world.scenario.deployment;
  for (int index = 0; index < world.server_count(); ++index) {
    const bool replica =
        index >= deployment.nodes && index < deployment.nodes + deployment.replicas;
    world.server(index) = {.upstream = replica ? 0 : nobody};
  }
}

template <class Rule>
sim::Outcome take_step(World& world, sim::Step& step, const Rule& rule) {
  world.step = &step;
  world.outcome = sim::Outcome::going_on;
  if (world.setup.replicated || world.setup.clock_faults) world.touch(world.global_actor());
  rule();
  world.tell(EventEnded{});
  return world.outcome;
}

}  // namespace

void list_events(const World& world, int actor, std::vector<sim::Event>& events) {
  if (actor < world.client_count()) return list_client_events(world, actor, events);
  const int server = actor - world.client_count();
  if (server < world.server_count()) return list_server_events(world, server, events);
  const Globals& globals = world.state.globals;
  add(events, globals.opening, EventKind::opening, 0);
  add(events, globals.failover, EventKind::failover, 0);
  add(events, globals.alarm, EventKind::alarm, 0);
}

sim::EventName event_name(const World& world, EventKey event) {
  const int actor = event.actor;
  switch (event.kind) {
    case EventKind::wake:
      return {world.client_name(actor), world.state.clients[actor].started ? "wake" : "start", "",
              event.index};
    case EventKind::arrival:
      return arrival_name(world, actor, event.index);
    case EventKind::timeout:
      return {world.client_name(actor), "timeout", "",
              world.state.clients[actor].messages[event.index].connection};
    case EventKind::resume: {
      if (event.index != main_connection)
        return {world.client_name(actor), "resume", "", event.index};
      const int first = std::ranges::min(world.process_at(actor).clients, {},
                                         [&](int client) { return world.client_identity[client]; });
      return {world.client_name(first), "resume"};
    }
    case EventKind::timer:
      return {world.server_name(actor), "timer", "", 0, event.index};
    case EventKind::replicate:
      return {world.server_name(actor), "replicate", "", 0, event.index};
    case EventKind::server_alarm:
      return {world.server_name(actor), server_alarms[event.index].name};
    case EventKind::opening:
      return {"all", "begin"};
    case EventKind::failover:
      return {"sentinels", "failover"};
    case EventKind::alarm:
      return {"all", "alarm"};
    case EventKind::shortcut:
      return {"all", "shortcut"};
    case EventKind::client_fault:
    case EventKind::server_fault:
      break;
  }
  return fault_event_name(world, event);
}

sim::Outcome begin_run(World& world, sim::Step& step) {
  return take_step(world, step, [&] {
    reset_state(world);
    if (world.setup.of_kind(FaultKind::clock_skew, FaultKind::clock_drift) != 0) {
      world.state.globals.opening = world.now();
    } else {
      schedule_starts(world);
    }
  });
}

sim::Outcome fire(World& world, EventKey event, sim::Step& step) {
  return take_step(world, step, [&] { pass_to_rule(world, event); });
}

}  // namespace locksim::world

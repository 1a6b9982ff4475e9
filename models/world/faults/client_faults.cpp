#include "models/world/faults/client_faults.hpp"

#include <algorithm>

#include "models/world/clients/calls.hpp"
#include "models/world/clients/tasks.hpp"
#include "models/world/network/closing.hpp"

namespace locksim::world {
namespace {

bool is_process_at_work(const World& world, int client) {
  return std::ranges::any_of(world.process_at(client).clients, [&](int index) {
    const Client& member = world.state.clients[index];
    return (member.started && !member.tasks.empty()) || !member.messages.empty();
  });
}

}  // namespace

Variants pause_variants(const World& world, const Fault& fault, int client) {
  Variants connections;
  if (fault.task == TaskFilter::whole_process && is_process_at_work(world, client) &&
      world.process_at(client).resume == no_instant) {
    connections.push_back(main_connection);
  }
  if (!can_outlast_phase(fault)) return connections;
  for (const Task& task : world.state.clients[client].tasks) {
    if (!task.is_main() && !task.is_paused()) connections.push_back(task.connection);
  }
  return connections;
}

bool can_outlast_phase(const Fault& pause) {
  return pause.task == TaskFilter::background && pause.during;
}

void begin_pause(World& world, const Fault& fault, int client, int connection) {
  if (fault.task == TaskFilter::whole_process) return pause_process(world, fault, client);
  Task& task = *world.client(client).task(static_cast<ConnectionId>(connection));
  task.resume = world.step->lasts({1, fault.up_to});
  world.tell(
      ClientChanged{ClientChanged::Kind::paused, client, task.connection, &fault, task.resume});
}

void resume_task(World& world, int client, ConnectionId connection) {
  world.client(client).task(connection)->resume = no_instant;
  world.tell(ClientChanged{ClientChanged::Kind::resumed, client, connection});
}

void pause_process(World& world, const Fault& fault, int client) {
  Process& process = world.process_of(client);
  process.resume = world.step->lasts({1, fault.up_to});
  for (const int member : process.clients) {
    world.tell(ClientChanged{ClientChanged::Kind::paused, member, {}, &fault, process.resume});
  }
}

void resume_process(World& world, int client) {
  Process& process = world.process_of(client);
  process.resume = no_instant;
  for (const int member : process.clients) {
    world.tell(ClientChanged{ClientChanged::Kind::resumed, member});
    for (Task& task : world.client(member).tasks) {
      if (task.is_ready()) task.due = world.now();
    }
  }
}

void pause_task(World& world, const Fault& fault, int client, Task& task) {
  task.due = world.step->lasts({1, fault.up_to});
  task.paused = true;
  world.tell(ClientChanged{ClientChanged::Kind::paused, client, task.connection, &fault, task.due});
}

Variants client_crash_variants(const World& world, const Fault& /*fault*/, int client) {
  return one_if(is_process_at_work(world, client));
}

void crash_client(World& world, const Fault& fault, int client, int /*variant*/) {
  Process& process = world.process_of(client);
  process.resume = no_instant;
  process.shared = {};
  for (const int member : process.clients) {
    Client& victim = world.client(member);
    world.tell(ClientChanged{ClientChanged::Kind::crashed, member, {}, &fault});
    victim.started = true;
    while (!victim.tasks.empty()) {
      end_task(world, member, victim.tasks.back().connection, Ending::abrupt);
    }
    close_connections(world, member, main_connection);
    for (Message& message : victim.messages) message.may_vanish = true;
  }
}

Variants death_variants(const World& world, const Fault& fault, int client) {
  Variants connections;
  if (!world.state.clients[client].started) return connections;
  for (const Task& task : world.state.clients[client].tasks) {
    if (task.is_main() == (fault.task == TaskFilter::main)) connections.push_back(task.connection);
  }
  return connections;
}

void kill_task(World& world, const Fault& fault, int client, int connection) {
  const auto task = static_cast<ConnectionId>(connection);
  world.tell(ClientChanged{ClientChanged::Kind::task_died, client, task, &fault});
  end_task(world, client, task, Ending::abrupt);
}

Variants interrupt_variants(const World& world, const Fault& /*fault*/, int client) {
  const Task* main = world.state.clients[client].task(main_connection);
  return one_if(main != nullptr && (main->is_blocked() || main->interruptible));
}

void interrupt(World& world, const Fault& fault, int client, int /*variant*/) {
  world.tell(ClientChanged{ClientChanged::Kind::interrupted, client, {}, &fault});
  abandon_call(world, client, main_connection);
  give_answer(*world.client(client).task(main_connection), world.constants.interrupted);
}

}  // namespace locksim::world

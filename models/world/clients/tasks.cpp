#include "models/world/clients/tasks.hpp"

#include <algorithm>

#include "models/world/clients/calls.hpp"
#include "models/world/clients/progress.hpp"
#include "models/world/clocks.hpp"
#include "models/world/fault_budget.hpp"
#include "models/world/network/closing.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic receiver_topic{"receiver"};
constexpr std::size_t most_messages_waiting = 256;

/// How far ahead a client's wall clock can get. A start by that clock must leave room for it.
Millis greatest_lead(const Setup& setup) {
  Millis lead = 0;
  for (const Fault& fault : setup.scenario.faults) {
    if (fault.kind == FaultKind::clock_skew) lead += fault.up_to;
    if (fault.kind == FaultKind::clock_jump && !fault.clients.empty() &&
        !setup.options.as_format_1) {
      lead += fault.forward * fault.max;
    }
  }
  return lead;
}

}  // namespace

void schedule_starts(World& world) {
  for (int client = 0; client < std::ssize(world.scenario.clients); ++client) {
    const std::optional<Range>& start = world.setup.clients[client].group->start;
    if (!world.scenario.starts_by_wall_clock) {
      start_client(world, client, start ? world.after(*start) : world.step->whenever());
      continue;
    }
    world.shortcuts.require(Feature::client_wall_clock);
    const Range range = start.value_or(Range{});
    const Sum due = Sum::of_instant(world.now()) -
                    number_in(world.process_at(client).clock.offset) +
                    static_cast<double>(greatest_lead(world.setup) + range.min);
    start_client(world, client, world.step->at(due, range.max - range.min));
  }
}

void start_client(World& world, int client, Instant due) {
  const Term entry = world.constants.entries[world.setup.clients[client].group_index];
  world.client(client).tasks.push_back({.continuation = entry, .due = due});
  ++world.state.globals.main_tasks;
}

bool has_task(const Client& client, int name) {
  return std::ranges::count(client.tasks, name, &Task::name) > 0;
}

void give_answer(Task& task, Term answer, Instant due) {
  task.status = Task::Status::answered;
  task.answer = answer;
  task.due = due;
  task.yes = 0;
  task.interruptible = false;
}

void give_answer_later(World& world, int client, Task& task, Term answer, Instant due) {
  give_answer(task, answer, due);
  task.interruptible = task.is_main() && open_faults(world, FaultKind::interrupt) != 0;
  world.shortcuts.runs_ahead(client, task);
}

bool waits_until(World& world, const Task& task, Action::Until until) {
  return task.status == Task::Status::waiting && world.action_of(task).until == until;
}

void deliver_push(World& world, int client, Term message) {
  Client& owner = world.client(client);
  Few<Task*, 2> receivers;
  for (Task& task : owner.tasks) {
    if (waits_until(world, task, Action::Until::message)) receivers.push_back(&task);
  }
  if (!receivers.empty()) {
    const auto count = static_cast<int>(receivers.size());
    return give_answer(*receivers[count == 1 ? 0 : world.step->choose(receiver_topic, count)],
                       message);
  }
  if (owner.inbox.size() == most_messages_waiting && world.setup.options.searching) {
    throw sim::CapReached("a client is sent messages that it never reads");
  }
  if (!owner.tasks.empty()) owner.inbox.push_back(message);
}

void end_task(World& world, int client, ConnectionId connection, Ending ending) {
  Client& owner = world.client(client);
  const Task* task = owner.task(connection);
  const int name = task->name;
  abandon_call(world, client, connection);
  // A main thread that dies leaves its connections open.
  if (ending == Ending::orderly || !task->is_main()) close_connections(world, client, connection);
  owner.tasks.erase(owner.tasks.begin() + (task - owner.tasks.data()));
  if (connection == main_connection) {
    --world.state.globals.main_tasks;
    note_main_ended(world, client, ending == Ending::orderly);
  }
  for (Task& other : owner.tasks) {
    if (waits_until(world, other, Action::Until::task_ends) &&
        world.action_of(other).task == name && !has_task(owner, name)) {
      give_answer(other, world.constants.yes, world.now());
    }
  }
  if (!owner.tasks.empty()) return;
  owner.memory = {};
  owner.inbox.clear();
  owner.master = 0;
  owner.connection_lost = false;
  if (!world.setup.clients[client].alone) return;
  world.process_of(client).shared = {};
  world.process_of(client).origin = {};
}

}  // namespace locksim::world

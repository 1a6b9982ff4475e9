#include "models/world/clients/actions.hpp"

#include <algorithm>

#include "models/world/clients/calls.hpp"
#include "models/world/clients/progress.hpp"
#include "models/world/clients/tasks.hpp"
#include "models/world/clocks.hpp"
#include "models/world/machine.hpp"

namespace locksim::world {
namespace {

Instant end_of_wait(World& world, int client, const Task& task, const ActionPattern& wait) {
  const Clock& clock = world.process_at(client).clock;
  if (const auto length = fixed_length(wait, clock)) return world.after(*length);
  if (!wait.duration) return no_instant;
  try {
    Sum length = resolve(*wait.duration, task.continuation.refs);
    if (length.instant_weight() != 0) {
      throw InputError("this waits for a clock reading. Subtract `now()` from it");
    }
    length = length + (wait.measured ? drift_until(world, clock,
                                                   as_sum(world, world.now()) + length, wait.spread)
                                     : drift_in(world, clock, length));
    if (judge_at_most_zero(world, {}, length)) return world.after({0, wait.spread});
    return world.step->at(Sum::of_instant(world.now()) + length, wait.spread);
  } catch (const InputError&) {
    rethrow_at(wait.source);
  }
}

void begin_wait(World& world, int client, Task& task, const ActionPattern& wait) {
  Client& owner = world.client(client);
  if (wait.until == Action::Until::message && !owner.inbox.empty()) {
    give_answer(task, owner.inbox.front());
    owner.inbox.erase(owner.inbox.begin());
  } else if (wait.until == Action::Until::task_ends && !has_task(owner, wait.task)) {
    give_answer(task, world.constants.yes);
  } else {
    task.status = Task::Status::waiting;
    task.due = end_of_wait(world, client, task, wait);
    // A plain sleep is an answer that is on its way.
    if (wait.until == Action::Until::nothing && task.due != no_instant) {
      give_answer_later(world, client, task, world.constants.no, task.due);
    }
  }
}

void send_signal(World& world, int client, Term name) {
  for (const int member : world.process_at(client).clients) {
    for (Task& task : world.client(member).tasks) {
      if (waits_until(world, task, Action::Until::signal) &&
          world.fill(world.action_of(task).value_pattern, task) == name) {
        give_answer(task, world.constants.yes, world.now());
      }
    }
  }
}

Task new_task(World& world, int client, const Task& parent, const ActionPattern& start) {
  return {.continuation = world.fill(start.value_pattern, parent),
          .due = end_of_wait(world, client, parent, start),
          .name = static_cast<std::uint16_t>(start.task),
          .connection = parent.connection};
}

/// Returns the parent's connection. A task that starts its own successor hands its connection over.
ConnectionId start_task(World& world, int client, Task& parent, const ActionPattern& start) {
  Client& owner = world.client(client);
  Task task = new_task(world, client, parent, start);
  for (task.connection = 1; owner.task(task.connection) != nullptr;) ++task.connection;
  if (task.connection == first_closed_connection) {
    throw sim::CapReached(start.source + " starts more background tasks than end");
  }
  const ConnectionId connection = task.name == parent.name ? task.connection : parent.connection;
  if (task.name == parent.name) {
    std::swap(task.connection, parent.connection);
    std::swap(task, parent);
  }
  owner.tasks.insert(std::ranges::upper_bound(owner.tasks, task.connection, {}, &Task::connection),
                     task);
  return connection;
}

void stop_tasks(World& world, int client, int name) {
  for (auto& tasks = world.client(client).tasks;;) {
    const auto task = std::ranges::find(tasks, name, &Task::name);
    if (task == tasks.end()) return;
    end_task(world, client, task->connection, Ending::orderly);
  }
}

}  // namespace

std::optional<Range> fixed_length(const ActionPattern& wait, const Clock& clock) {
  if (!wait.duration || !wait.duration->is_constant()) return std::nullopt;
  if (wait.measured && clock.drift != 0) return std::nullopt;
  const auto shortest = static_cast<Millis>(wait.duration->constant);
  return Range{shortest, shortest + wait.spread};
}

ConnectionId take_action(World& world, int client, Task& task) {
  const ActionPattern& action = world.action_of(task);
  const ConnectionId connection = task.connection;
  give_answer(task, {});
  switch (action.kind) {
    using Kind = Action::Kind;
    case Kind::finish:
      end_task(world, client, connection, Ending::orderly);
      break;
    case Kind::read_clock:
      task.answer = (action.wall ? read_wall_clock : read_monotonic_clock)(world, client);
      break;
    case Kind::call:
      send_call(world, client, task, action);
      break;
    case Kind::wait:
      begin_wait(world, client, task, action);
      break;
    case Kind::signal:
      send_signal(world, client, world.fill(action.value_pattern, task));
      break;
    case Kind::start_task:
      return start_task(world, client, task, action);
    case Kind::repeat_task:
      task = new_task(world, client, task, action);
      break;
    case Kind::stop_task:
      stop_tasks(world, client, action.task);
      break;
    case Kind::has_task:
      task.answer =
          has_task(world.client(client), action.task) ? world.constants.yes : world.constants.no;
      break;
    case Kind::clear_inbox:
      world.client(client).inbox.clear();
      break;
    case Kind::report:
      report_progress(world, client, task, action);
      break;
  }
  return connection;
}

}  // namespace locksim::world

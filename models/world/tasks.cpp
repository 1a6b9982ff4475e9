#include "models/world/tasks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/errors.hpp"
#include "models/world/calls.hpp"
#include "models/world/clocks.hpp"
#include "models/world/faults.hpp"
#include "models/world/pauses.hpp"
#include "models/world/program_call.hpp"
#include "models/world/progress.hpp"

namespace locksim::world {
namespace {

using Status = Task::Status;

constexpr int most_actions_at_once = 5000;
constexpr int most_actions_ahead = 32;
constexpr std::size_t most_messages_waiting = 256;

Term value_of(World& world, const Task& task) {
  return plan_of(world, task).value_pattern.fill(task.continuation.refs, world.arena);
}

void give(Task& task, Term answer, Instant due = no_instant) {
  task.status = Status::answered;
  task.answer = answer;
  task.due = due;
  task.yes = 0;
  task.interruptible = false;
}

bool waits_until(World& world, const Task& task, Action::Until until) {
  return task.status == Status::waiting && plan_of(world, task).until == until;
}

/// The range of a wait that depends on nothing that happens in the run.
std::optional<Range> fixed_length(const Plan& plan, const Clock& clock) {
  if (!plan.duration || !plan.duration->is_constant()) return std::nullopt;
  if (plan.measured && clock.drift != 0) return std::nullopt;
  const double longest = 2.0 * sim::longest_duration;
  const auto shortest = static_cast<Millis>(std::clamp(plan.duration->constant, -longest, longest));
  return Range{std::max<Millis>(shortest, 0), std::max<Millis>(shortest + plan.spread, 0)};
}

Instant end_of_wait(World& world, int client, const Task& task, const Plan& plan) {
  const Clock& clock = world.process_at(client).clock;
  if (const auto length = fixed_length(plan, clock)) return world.after(*length);
  if (!plan.duration) return no_instant;
  Sum length = resolve(*plan.duration, task.continuation.refs);
  if (length.instant_weight() != 0) {
    throw InputError(plan.source + ": this waits for a clock reading. Subtract `now()` from it");
  }
  if (plan.measured && clock.drift != 0) {
    const double longest = std::min<double>(world.step->bounds(length).max, sim::longest_duration);
    length = length + drift_error(world, clock, longest + static_cast<double>(plan.spread));
  }
  if (judge_at_most_zero(world, {}, length)) return world.after({0, plan.spread});
  return world.step->at(Sum::of_instant(world.now()) + length, plan.spread);
}

bool has_task(const Client& client, int name) {
  return std::ranges::count(client.tasks, name, &Task::name) > 0;
}

void begin_wait(World& world, int client, Task& task, const Plan& plan) {
  Client& owner = world.client(client);
  if (plan.until == Action::Until::message && !owner.inbox.empty()) {
    give(task, owner.inbox.front());
    owner.inbox.erase(owner.inbox.begin());
  } else if (plan.until == Action::Until::task_ends && !has_task(owner, plan.task)) {
    give(task, world.constants.yes);
  } else {
    task.status = Status::waiting;
    task.due = end_of_wait(world, client, task, plan);
    // A plain sleep is an answer that is on its way.
    if (plan.until == Action::Until::nothing && task.due != no_instant) {
      answer_task_at(world, client, task.lane, world.constants.no, task.due);
    }
  }
}

void signal(World& world, int client, Term name) {
  for (const int member : world.process_at(client).clients) {
    for (Task& task : world.client(member).tasks) {
      if (!waits_until(world, task, Action::Until::signal) || value_of(world, task) != name)
        continue;
      give(task, world.constants.yes, world.now());
    }
  }
}

/// Returns the parent's lane. A task that starts its own successor leaves it the lane and its
/// connections, so that every turn of a periodic task is the same state.
Lane start_task(World& world, int client, Task& parent, const Plan& plan) {
  Client& owner = world.client(client);
  Task task{.continuation = value_of(world, parent), .name = static_cast<std::uint16_t>(plan.task)};
  task.due = plan.duration ? end_of_wait(world, client, parent, plan) : world.now();
  for (task.lane = 1; find_task(owner, task.lane) != nullptr;) ++task.lane;
  if (task.lane == first_closed_lane) {
    throw sim::CapReached(plan.source + " starts more background tasks than end");
  }
  const Lane lane = task.name == parent.name ? task.lane : parent.lane;
  if (task.name == parent.name) {
    std::swap(task.lane, parent.lane);
    std::swap(task, parent);
  }
  owner.tasks.insert(std::ranges::upper_bound(owner.tasks, task.lane, {}, &Task::lane), task);
  return lane;
}

void stop_tasks(World& world, int client, int name) {
  for (auto& tasks = world.client(client).tasks;;) {
    const auto task = std::ranges::find(tasks, name, &Task::name);
    if (task == tasks.end()) return;
    end_task(world, client, task->lane, Ending::orderly);
  }
}

/// Afterwards the task may have moved in memory, or be gone.
void perform(World& world, int client, Task& task, const Plan& plan) {
  using enum Action::Kind;
  if (plan.kind == call) return send_call(world, client, task, plan);
  if (plan.kind == wait) return begin_wait(world, client, task, plan);
  give(task, {});
  switch (plan.kind) {
    case finish:
      return end_task(world, client, task.lane, Ending::orderly);
    case read_clock:
      return give(task, world::read_clock(world, world.process_at(client).clock, plan.wall));
    case signal:
      return world::signal(world, client, value_of(world, task));

    case stop_task:
      return stop_tasks(world, client, plan.task);
    case has_task:
      return give(task, world::has_task(world.client(client), plan.task) ? world.constants.yes
                                                                         : world.constants.no);
    case clear_inbox:
      return world.client(client).inbox.clear();
    default:
      return report_progress(world, client, task, plan);
  }
}

void run_task(World& world, int client, Lane lane) {
  for (int actions = 0; world.running(); ++actions) {
    Task* task = find_task(world.client(client), lane);
    if (task == nullptr || task->due != no_instant || task->status > Status::poised) return;
    if (world.process_at(client).resume != no_instant) return;
    if (task->status == Status::answered) {
      if (actions == 0 && offer_task_pause(world, client, *task)) return;
      advance(world, client, *task);
    }
    const Plan& plan = plan_of(world, *task);
    if (actions == most_actions_at_once) {
      throw sim::CapReached(plan.source + " is in a loop that never waits");
    }
    if (offer_fault_before(world, client, *task, plan)) return;
    if (plan.kind == Action::Kind::start_task) {
      give(*task, {});
      lane = start_task(world, client, *task, plan);
    } else {
      perform(world, client, *task, plan);
    }
  }
}

bool is_unseen_report(const World& world, const Plan& plan) {
  if (plan.kind != Action::Kind::report) return false;
  using enum Report;
  const Report report = plan.report;
  const bool seen = report == enter || report == leave || report == downgrade ||
                    report == renewed || report == broke;
  return !seen && (report == note || !world.setup.phases_matter);
}

bool has_links(const World& world) {
  return std::ranges::any_of(world.state.servers,
                             [](const Server& server) { return !server.links.empty(); });
}

// See Reductions::look_ahead.
void look_ahead(World& world, int client, Task& task) {
  sim::Step& step = *world.step;
  // The first wake-up that is skipped may be a folded reply, which has its name already.
  bool named = plan_of(world, task).kind == Action::Kind::call;
  const auto skip_wake = [&] {
    if (!std::exchange(named, false) && step.unfolding()) {
      step.stands_for(task.due, event_name(world, event_key(EventKind::wake, client, task.lane)));
    }
  };
  for (int actions = 0; actions < most_actions_ahead; ++actions) {
    step.choose_for(task.due);
    advance(world, client, task);
    const Plan& plan = plan_of(world, task);
    const auto sleep = fixed_length(plan, world.process_at(client).clock);
    if (is_unseen_report(world, plan)) {
      give(task, {}, task.due);
      report_progress(world, client, task, plan);
    } else if (plan.kind == Action::Kind::wait && plan.until == Action::Until::nothing && sleep) {
      skip_wake();
      give(task, world.constants.no, step.after(task.due, *sleep));
    } else {
      if (plan.kind == Action::Kind::finish && !world.setup.phases_matter && !has_links(world)) {
        skip_wake();
        end_task(world, client, task.lane, Ending::orderly);
      }
      break;
    }
  }
  step.choose_for(no_instant);
}

}  // namespace

Task* find_task(Client& client, Lane lane) {
  for (Task& task : client.tasks) {
    if (task.lane == lane) return &task;
  }
  return nullptr;
}

void start_client(World& world, int client, Instant due) {
  const Term entry = world.constants.entries[world.setup.clients[client].group_index];
  world.client(client).tasks.push_back({.continuation = entry, .due = due});
  ++world.state.globals.main_tasks;
}

void schedule_starts(World& world) {
  // Starting by the wall clock leaves room for the clock that is furthest ahead.
  Millis lead = 0;
  for (const Fault& fault : world.scenario.faults) {
    if (fault.kind == FaultKind::clock_skew) lead += fault.up_to;
  }
  for (int client = 0; client < std::ssize(world.scenario.clients); ++client) {
    const std::optional<Range>& start = world.setup.clients[client].group->start;
    if (!world.scenario.starts_by_wall_clock) {
      start_client(world, client, start ? world.after(*start) : world.step->whenever());
      continue;
    }
    world.setup.discover(Habit::reads_wall_clock);
    const Range range = start.value_or(Range{});
    const Sum due = Sum::of_instant(world.now()) - offset_of(world.process_at(client).clock) +
                    static_cast<double>(lead + range.min);
    start_client(world, client, world.step->at(due, range.max - range.min));
  }
}

void wake_task(World& world, int client, Lane lane) {
  Client& owner = world.client(client);
  Task& task = *find_task(owner, lane);
  task.due = no_instant;
  task.interruptible = false;
  if (task.status == Status::waiting) give(task, world.constants.no);
  if (task.paused) end_task_pause(world, client, task);
  if (!owner.started) note_start(world, client);
  run_task(world, client, lane);
}

void answer_task(World& world, int client, Lane lane, Term answer) {
  give(*find_task(world.client(client), lane), answer);
  run_task(world, client, lane);
}

void answer_task_at(World& world, int client, Lane lane, Term answer, Instant due) {
  Task& task = *find_task(world.client(client), lane);
  give(task, answer, due);
  task.interruptible = lane == main_lane && open_faults(world, FaultKind::interrupt) != 0;
  if (world.setup.options.reductions.look_ahead && !task.interruptible &&
      runs_alone(world, client) && !world.program->uses_ledger()) {
    look_ahead(world, client, task);
  }
}

void deliver_push(World& world, int client, Term message) {
  Client& owner = world.client(client);
  for (const Task& task : owner.tasks) {
    if (waits_until(world, task, Action::Until::message)) {
      return answer_task(world, client, task.lane, message);
    }
  }
  if (owner.inbox.size() == most_messages_waiting) {
    throw sim::CapReached("a client is sent messages that it never reads");
  }
  if (!owner.tasks.empty()) owner.inbox.push_back(message);
}

void end_task(World& world, int client, Lane lane, Ending ending) {
  Client& owner = world.client(client);
  const Task* task = find_task(owner, lane);
  const int name = task->name;
  world.disturbed |= task->paused;
  abandon_call(world, client, lane);
  // A thread that dies leaves its connection open.
  if (ending == Ending::orderly || lane != main_lane) close_connections(world, client, lane);
  owner.tasks.erase(owner.tasks.begin() + (task - owner.tasks.data()));
  if (lane == main_lane) {
    --world.state.globals.main_tasks;
    note_main_ended(world, client, ending == Ending::orderly);
  }
  for (Task& other : owner.tasks) {
    if (waits_until(world, other, Action::Until::task_ends) && plan_of(world, other).task == name &&
        !has_task(owner, name)) {
      give(other, world.constants.yes, world.now());
    }
  }
  if (!owner.tasks.empty()) return;
  owner.memory = {};
  owner.inbox.clear();
  owner.master = 0;
  owner.connection_lost = false;
  if (world.setup.clients[client].alone) world.process_of(client).shared = {};
}

}  // namespace locksim::world

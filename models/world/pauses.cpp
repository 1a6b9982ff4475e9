#include "models/world/pauses.hpp"

#include "models/world/calls.hpp"
#include "models/world/client_faults.hpp"
#include "models/world/faults.hpp"
#include "models/world/progress.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic pause_topic{"pause", sim::Topic::Kind::fault};
constexpr sim::Topic task_pause_topic{"early pause", sim::Topic::Kind::fault};
constexpr sim::Topic death_topic{"thread-death", sim::Topic::Kind::fault};

/// Whether anyone can tell when the action happens, other than through the process's other tasks.
bool is_timed(const World& world, int client, const Plan& plan) {
  if (plan.kind == Action::Kind::read_clock || plan.kind == Action::Kind::call) return true;
  if (plan.kind != Action::Kind::report) return false;
  // A pause confined to the release has its last chance here.
  if (plan.report == Report::released) {
    return world.setup.phases_matter && world.setup.clients[client].group->rounds > 1;
  }
  return plan.report == Report::enter || plan.report == Report::leave ||
         plan.report == Report::downgrade;
}

bool affects_other_tasks(const Plan& plan) {
  return plan.kind != Action::Kind::report && plan.kind != Action::Kind::finish;
}

FaultSet pauses_of(const World& world, int client, const Task* task, bool whole_process) {
  const FaultSet open = open_faults(world, FaultKind::pause);
  FaultSet pauses = 0;
  if (task != nullptr) pauses = aimed_at_task(world, aimed_at_client(world, open, client), *task);
  if (!whole_process) return pauses;
  for (const int member : world.process_at(client).clients) {
    pauses |= faults_where(world, aimed_at_client(world, open, member), [](const Fault& fault) {
      return fault.task == TaskFilter::whole_process;
    });
  }
  return pauses;
}

void record_pause(World& world, int client, Lane lane, const Fault& fault, Instant end) {
  note_paused(world, client);
  if (!world.recorder) return;
  Record& record = world.recorder->client(RecordKind::pause, client);
  record.fault = fault.name;
  record.amount = world.recorder->time_of(end) - record.at;
  if (fault.task != TaskFilter::whole_process)
    record.task = lane == main_lane ? "main" : "background";
}

bool offer_pause(World& world, const sim::Topic& topic, int client, Task* task, FaultSet pauses) {
  const Fault* fault = offer(world, topic, pauses);
  if (fault == nullptr) return false;
  if (task == nullptr || (fault->task == TaskFilter::whole_process && !runs_alone(world, client))) {
    pause_process(world, client, *fault);
    return true;
  }
  task->due = world.step->lasts({1, fault->up_to});
  task->paused = true;
  record_pause(world, client, task->lane, *fault, task->due);
  return true;
}

}  // namespace

bool offer_fault_before(World& world, int client, Task& task, const Plan& plan) {
  if (open_faults(world, FaultKind::pause, FaultKind::thread_death) == 0) return false;
  const bool timed = is_timed(world, client, plan);
  if (!timed && !affects_other_tasks(plan)) return false;
  const FaultSet deaths =
      aimed_at_client(world, open_faults(world, FaultKind::thread_death), client);
  if (const Fault* fault = offer(world, death_topic, aimed_at_task(world, deaths, task))) {
    kill_task(world, *fault, client, task.lane);
    return true;
  }
  // Putting off a lone task's sleep, say, is the same as putting off the action after it.
  if (!timed && runs_alone(world, client) && plan.kind != Action::Kind::start_task) return false;
  return offer_pause(world, pause_topic, client, &task, pauses_of(world, client, &task, true));
}

bool offer_task_pause(World& world, int client, Task& task) {
  if (open_faults(world, FaultKind::pause) == 0 || runs_alone(world, client)) return false;
  return offer_pause(world, task_pause_topic, client, &task,
                     pauses_of(world, client, &task, false));
}

bool offer_process_pause(World& world, int client) {
  return offer_pause(world, pause_topic, client, nullptr, pauses_of(world, client, nullptr, true));
}

void pause_process(World& world, int client, const Fault& fault) {
  Process& process = world.process_of(client);
  process.resume = world.step->lasts({1, fault.up_to});
  for (const int member : process.clients) {
    record_pause(world, member, main_lane, fault, process.resume);
  }
}

void resume_process(World& world, int client) {
  Process& process = world.process_of(client);
  process.resume = no_instant;
  world.disturbed = true;
  for (const int member : process.clients) {
    if (world.recorder) world.recorder->client(RecordKind::resume, member);
    for (Task& task : world.client(member).tasks) {
      if (task.status <= Task::Status::poised && task.due == no_instant) task.due = world.now();
    }
  }
  for (const int member : process.clients) send_unsent(world, member);
}

void end_task_pause(World& world, int client, Task& task) {
  task.paused = false;
  world.disturbed = true;
  if (!world.recorder) return;
  Record& record = world.recorder->client(RecordKind::resume, client);
  if (!runs_alone(world, client)) record.task = task.lane == main_lane ? "main" : "background";
}

}  // namespace locksim::world

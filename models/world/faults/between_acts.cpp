#include "models/world/faults/between_acts.hpp"

#include "models/world/fault_budget.hpp"
#include "models/world/faults/client_faults.hpp"
#include "models/world/faults/clock_faults.hpp"

namespace locksim::world {
namespace {

struct ActTopics {
  sim::Topic jump, crash, death, pause, other_task;
};

constexpr sim::Topic::Kind of_fault = sim::Topic::Kind::fault;
constexpr ActTopics before_action{{"clock-jump", of_fault},
                                  {"client-crash", of_fault},
                                  {"thread-death", of_fault},
                                  {"pause", of_fault},
                                  {"fault in another task", of_fault}};
constexpr ActTopics before_code{{"clock-jump before code", of_fault},
                                {"client-crash before code", of_fault},
                                {"thread-death before code", of_fault},
                                {"pause before code", of_fault},
                                {"fault in another task before code", of_fault}};
constexpr sim::Topic direction_topic{"direction"};
constexpr sim::Topic victim_topic{"task"};

FaultSet open_between_acts(const World& world) {
  using enum FaultKind;
  return open_faults(world, clock_jump, client_crash, thread_death, pause);
}

const Fault* offer_if_tried(World& world, const sim::Topic& topic, FaultSet faults,
                            FaultSet tried) {
  if ((faults & tried) != 0) return offer(world, topic, faults);
  if (faults != 0) world.step->decline(topic);
  return nullptr;
}

void offer_in_other_tasks(World& world, int client, ConnectionId acting, const sim::Topic& topic,
                          FaultSet tried) {
  const auto victims = [&](const Fault& fault) {
    const bool kills = fault.kind == FaultKind::thread_death;
    Variants connections = (kills ? death_variants : pause_variants)(world, fault, client);
    remove_where(connections, [&](int connection) { return connection == acting; });
    return connections;
  };
  const FaultSet open = open_faults(world, FaultKind::thread_death, FaultKind::pause);
  const FaultSet aimed =
      faults_where(world, aimed_at_client(world, open, client), [&](const Fault& fault) {
        return fault.task == TaskFilter::background && !victims(fault).empty();
      });
  const Fault* fault = offer_if_tried(world, topic, aimed, tried);
  if (fault == nullptr) return;
  const Variants connections = victims(*fault);
  const int victim =
      connections[world.step->choose(victim_topic, static_cast<int>(connections.size()))];
  (fault->kind == FaultKind::thread_death ? kill_task : begin_pause)(world, *fault, client, victim);
}

bool offer_before_act(World& world, int client, Task& task, FaultSet tried) {
  if (tried == 0 && !world.step->writes_schedule()) return false;
  const FaultSet open = open_between_acts(world);
  const FaultSet aimed =
      aimed_at_process(world, open, client) | aimed_at_task(world, open, client, task);
  const auto strikes = [&](const sim::Topic& topic, FaultKind kind) {
    return offer_if_tried(world, topic, aimed & open_faults(world, kind), tried);
  };
  const ActTopics& topics = task.status == Task::Status::poised ? before_action : before_code;

  if (const Fault* fault = strikes(topics.jump, FaultKind::clock_jump)) {
    const Variants directions = directions_of(*fault);
    const int way = world.step->choose(direction_topic, static_cast<int>(directions.size()));
    step_client_clock(world, *fault, client, directions[way]);
  }
  if (const Fault* fault = strikes(topics.crash, FaultKind::client_crash)) {
    crash_client(world, *fault, client);
    return true;
  }
  if (const Fault* fault = strikes(topics.death, FaultKind::thread_death)) {
    kill_task(world, *fault, client, task.connection);
    return true;
  }
  const Fault* fault = strikes(topics.pause, FaultKind::pause);
  if (fault == nullptr) {
    if (!world.runs_alone(client))
      offer_in_other_tasks(world, client, task.connection, topics.other_task, tried);
    return false;
  }
  // To pause a process that has one task is to pause that task.
  if (fault->task == TaskFilter::whole_process && !world.runs_alone(client)) {
    pause_process(world, *fault, client);
  } else {
    pause_task(world, *fault, client, task);
  }
  return true;
}

}  // namespace

bool strike_before_act(World& world, int client, Task& task) {
  const FaultSet open = open_between_acts(world);
  return open != 0 && offer_before_act(world, client, task,
                                       world.shortcuts.faults_before_act(client, task, open));
}

void decline_faults_before_act(World& world, int client, Task& task) {
  offer_before_act(world, client, task, 0);
}

bool strike_before_resend(World& world, int client) {
  const FaultSet pauses = aimed_at_process(world, open_faults(world, FaultKind::pause), client);
  const Fault* fault = offer(world, before_action.pause, pauses);
  if (fault != nullptr) pause_process(world, *fault, client);
  return fault != nullptr;
}

}  // namespace locksim::world

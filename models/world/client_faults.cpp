#include "models/world/client_faults.hpp"

#include "models/world/calls.hpp"
#include "models/world/pauses.hpp"
#include "models/world/tasks.hpp"

namespace locksim::world {
namespace {

bool is_active(const Client& client) { return client.started && !client.tasks.empty(); }

}  // namespace

Ways ways_to_pause(const World& world, const Fault& fault, int client) {
  const bool open = fault.task == TaskFilter::whole_process &&
                    is_active(world.state.clients[client]) &&
                    world.process_at(client).resume == no_instant;
  return Ways(open ? 1 : 0);
}

void pause_now(World& world, const Fault& fault, int client, int /*way*/) {
  pause_process(world, client, fault);
}

Ways ways_to_crash_client(const World& world, const Fault& /*fault*/, int client) {
  const Client& target = world.state.clients[client];
  return Ways(is_active(target) || !target.exchanges.empty() ? 1 : 0);
}

void crash_client(World& world, const Fault& fault, int client, int /*way*/) {
  Process& process = world.process_of(client);
  process.resume = no_instant;
  process.shared = {};
  for (const int member : process.clients) {
    Client& victim = world.client(member);
    if (world.recorder) world.recorder->client(RecordKind::crash, member).fault = fault.name;
    victim.started = true;
    while (!victim.tasks.empty()) end_task(world, member, victim.tasks.back().lane, Ending::abrupt);
    close_connections(world, member, main_lane);
    for (Exchange& exchange : victim.exchanges) exchange.may_vanish = true;
  }
}

Ways ways_to_kill_task(const World& world, const Fault& fault, int client) {
  Ways lanes;
  if (!world.state.clients[client].started) return lanes;
  for (const Task& task : world.state.clients[client].tasks) {
    if ((task.lane == main_lane) == (fault.task != TaskFilter::background))
      lanes.push_back(task.lane);
  }
  return lanes;
}

void kill_task(World& world, const Fault& fault, int client, int lane) {
  if (world.recorder) {
    world.recorder->client(RecordKind::thread_death, client, static_cast<Lane>(lane)).fault =
        fault.name;
  }
  end_task(world, client, static_cast<Lane>(lane), Ending::abrupt);
}

Ways ways_to_interrupt(const World& world, const Fault& /*fault*/, int client) {
  const auto& tasks = world.state.clients[client].tasks;
  const bool waits = !tasks.empty() && tasks[0].lane == main_lane &&
                     (tasks[0].status >= Task::Status::calling || tasks[0].interruptible);
  return Ways(waits ? 1 : 0);
}

void interrupt(World& world, const Fault& fault, int client, int /*way*/) {
  if (world.recorder) world.recorder->client(RecordKind::interrupt, client).fault = fault.name;
  abandon_call(world, client, main_lane);
  answer_task(world, client, main_lane, world.constants.interrupted);
}

}  // namespace locksim::world

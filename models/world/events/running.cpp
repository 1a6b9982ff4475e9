#include "models/world/events/running.hpp"

#include <algorithm>

#include "models/world/clients/actions.hpp"
#include "models/world/clients/calls.hpp"
#include "models/world/clients/program_call.hpp"
#include "models/world/clients/progress.hpp"
#include "models/world/clients/tasks.hpp"
#include "models/world/faults/between_acts.hpp"

namespace locksim::world {
namespace {

constexpr int most_actions_at_once = 5000;

bool is_paused(const World& world, int client) {
  return world.process_at(client).resume != no_instant;
}

}  // namespace

void wake_task(World& world, int client, ConnectionId connection) {
  Client& owner = world.client(client);
  Task& task = *owner.task(connection);
  task.due = no_instant;
  task.interruptible = false;
  if (task.status == Task::Status::waiting) give_answer(task, world.constants.no);
  if (std::exchange(task.paused, false)) {
    world.tell(ClientChanged{ClientChanged::Kind::resumed, client, connection});
  }
  if (!owner.started) note_start(world, client);
}

void run_ready_task(World& world, int client) {
  Client& owner = world.client(client);
  const auto ready = std::ranges::find_if(owner.tasks, &Task::is_ready);
  if (ready == owner.tasks.end() || is_paused(world, client)) return;
  int actions = 0;
  for (Task* task = &*ready; task != nullptr && task->is_ready() && world.running();) {
    const ConnectionId connection = task->connection;
    if (strike_before_act(world, client, *task)) return;
    task = owner.task(connection);  // The death of another task moves it.
    if (task->status == Task::Status::answered) {
      run_code(world, client, *task);
    } else if (++actions > most_actions_at_once) {
      throw sim::CapReached(world.action_of(*task).source + " is in a loop that never waits");
    } else {
      task = owner.task(take_action(world, client, *task));
    }
  }
}

void resend_requests(World& world, int client) {
  if (!has_unsent(world.state.clients[client]) || is_paused(world, client)) return;
  if (!strike_before_resend(world, client)) send_unsent(world, client);
}

}  // namespace locksim::world

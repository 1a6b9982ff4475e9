#include "models/world/availability.hpp"

#include <algorithm>

#include "models/world/faults.hpp"
#include "models/world/properties.hpp"
#include "models/world/tasks.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic probe_topic{"group of the new client"};

bool is_busy(const World& world, const Client& client) {
  return client.inside != Access::none ||
         world.state.processes[client.process].resume != no_instant ||
         std::ranges::any_of(client.tasks, &Task::paused) ||
         std::ranges::any_of(client.exchanges, &Exchange::delayed);
}

bool is_troubled(const World& world, int index) {
  const Server& server = world.state.servers[index];
  const bool replaced = world.setup.replicated && server.upstream == nobody &&
                        index != world.state.globals.master && index != world.setup.database;
  return (server.restart != no_instant && !replaced) || server.stall_end != no_instant ||
         server.heal != no_instant || std::ranges::any_of(server.stream, &Write::delayed);
}

bool is_quiet(const World& world) {
  for (int server = 0; server < world.server_count(); ++server) {
    if (is_troubled(world, server)) return false;
  }
  return world.state.globals.failover == no_instant &&
         std::ranges::none_of(world.state.clients,
                              [&](const Client& client) { return is_busy(world, client); });
}

void start_probe(World& world) {
  Globals& globals = world.state.globals;
  globals.probing = true;
  // What was used up no longer matters, so more states are equal without it.
  globals.strikes = {};
  update_open_faults(world);
  const int clients = static_cast<int>(world.scenario.clients.size());
  for (int index = 0; index < clients; ++index) {
    Client& client = world.client(index);
    if (!std::exchange(client.started, true)) client.tasks.clear();
  }
  const int probe = clients + world.step->choose(probe_topic, world.client_count() - clients);
  world.client(probe).master = globals.master;
  start_client(world, probe, world.now());
}

}  // namespace

void review_quiet(World& world) {
  world.state.globals.quiet =
      is_quiet(world) ? world.after({world.scenario.recover_within, sim::forever}) : no_instant;
}

void end_quiet(World& world) {
  world.state.globals.quiet = no_instant;
  // The Sentinels may take any time to repoint a replica, but they do get round to it.
  const auto unsettled = [](const Server& server) {
    return server.follow != no_instant || std::ranges::any_of(server.stream, &Write::full_sync);
  };
  if (std::ranges::any_of(world.state.servers, unsettled)) return world.abandon();
  if (world.recorder) world.recorder->global(RecordKind::quiet);
  for (int index = 0; index < world.client_count(); ++index) {
    const Client& client = world.state.clients[index];
    if (client.phase != Phase::acquire) continue;
    return violate(world, [&] {
      return Breach{index, nobody, world.setup.clients[index].group->keys[client.key],
                    "is still waiting"};
    });
  }
  start_probe(world);
}

void judge_probe(World& world, int probe, const Plan& plan) {
  if (plan.report == Report::enter) world.abandon();
  if (plan.report != Report::failed) return;
  violate(world, [&] {
    return Breach{probe, nobody, world.setup.clients[probe].group->keys[plan.key],
                  "is refused the lock"};
  });
}

}  // namespace locksim::world

#include "models/world/servers/persistence.hpp"

#include "models/world/fault_budget.hpp"
#include "models/world/servers/replication.hpp"
#include "models/world/servers/service_call.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic unsaved_topic{"unsaved"};

bool loses_unsaved_writes(Persistence persistence, const Fault& crash) {
  return persistence == Persistence::rdb ||
         (persistence == Persistence::aof_everysec && crash.power_loss);
}

void clear_disk(Server& server) {
  server.disk_behind = false;
  server.disk = {};
  server.fsync = no_instant;
}

/// The disk has the present data, and may get no more for now.
void allow_disk_to_lag(World& world, int server) {
  if (world.state.servers[server].disk_behind || world.step->choose(unsaved_topic, 2) == 0) return;
  Server& machine = world.server(server);
  machine.disk = snapshot_of(world, server);
  machine.disk_behind = true;
  if (world.scenario.deployment.persistence == Persistence::aof_everysec) {
    machine.fsync = world.after({0, world.setup.options.redis.fsync_interval});
  }
  world.tell(ServerChanged{ServerChanged::Kind::disk_fell_behind, server});
}

}  // namespace

void before_write(World& world, int server) {
  const FaultSet crashes =
      open_faults(world, FaultKind::node_crash) & world.setup.server_faults[server];
  const FaultSet lossy = faults_where(world, crashes, [&](const Fault& crash) {
    return crash.downtime && loses_unsaved_writes(world.scenario.deployment.persistence, crash);
  });
  if (lossy != 0) allow_disk_to_lag(world, server);
}

void allow_pending_fsync(World& world, int server) {
  if (world.scenario.deployment.persistence == Persistence::aof_everysec) {
    allow_disk_to_lag(world, server);
  }
}

void finish_fsync(World& world, int server) {
  clear_disk(world.server(server));
  const int upstream = world.state.servers[server].upstream;
  review_replica_waits(world, upstream == nobody ? server : upstream);
}

void keep_what_survives(World& world, const Fault& crash, int server) {
  Server& machine = world.server(server);
  const Persistence persistence = world.scenario.deployment.persistence;
  machine.lost_writes = machine.disk_behind && loses_unsaved_writes(persistence, crash);
  if (persistence == Persistence::none || !crash.downtime) {
    machine.data = {};
  } else {
    machine.data = machine.lost_writes ? machine.disk : snapshot_of(world, server);
  }
  clear_disk(machine);
}

}  // namespace locksim::world

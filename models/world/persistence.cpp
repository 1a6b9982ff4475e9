#include "models/world/persistence.hpp"

#include "models/world/replication.hpp"
#include "models/world/service_call.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic unsaved_topic{"unsaved"};
constexpr Millis fsync_interval = 1000;

bool loses_unsaved_writes(Persistence persistence, const Fault& crash) {
  return persistence == Persistence::rdb ||
         (persistence == Persistence::aof_everysec && crash.power_loss);
}

void clear_disk(Server& server) {
  server.disk_behind = false;
  server.disk = {};
  server.fsync = no_instant;
}

}  // namespace

void before_write(World& world, int server) {
  const FaultSet crashes =
      open_faults(world, FaultKind::node_crash) & world.setup.server_faults[server];
  if (crashes == 0 || world.state.servers[server].disk_behind) return;
  const Persistence persistence = world.scenario.deployment.persistence;
  const FaultSet lossy = faults_where(world, crashes, [&](const Fault& crash) {
    return crash.downtime && loses_unsaved_writes(persistence, crash);
  });
  if (lossy == 0 || world.step->choose(unsaved_topic, 2) == 0) return;
  Server& machine = world.server(server);
  machine.disk = snapshot_of(world, server);
  machine.disk_behind = true;
  if (persistence == Persistence::aof_everysec) machine.fsync = world.after({0, fsync_interval});
  if (world.recorder) world.recorder->server(RecordKind::snapshot, server);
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

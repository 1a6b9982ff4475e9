#include "models/world/faults/outages.hpp"

#include "models/world/network/closing.hpp"
#include "models/world/network/connections.hpp"
#include "models/world/network/partitions.hpp"
#include "models/world/servers/failover.hpp"
#include "models/world/servers/persistence.hpp"
#include "models/world/servers/replication.hpp"
#include "models/world/servers/service_call.hpp"

namespace locksim::world {
namespace {

void come_back(World& world, int server) {
  Server& machine = world.server(server);
  if (machine.stall_end == no_instant && machine.heal == no_instant) {
    machine.silent_since = no_instant;
  }
  release_held(world, server);
  review_replica_waits(world, server);
  review_sentinels(world);
}

}  // namespace

Variants server_crash_variants(const World& world, const Fault& /*fault*/, int server) {
  return one_if(!world.state.servers[server].down);
}

void crash_server(World& world, const Fault& fault, int server, int /*variant*/) {
  keep_what_survives(world, fault, server);
  Server& machine = world.server(server);
  machine.down = true;
  machine.stopped_serving = false;
  machine.stall_end = no_instant;
  if (machine.heal == no_instant) machine.silent_since = no_instant;
  if (fault.downtime) machine.restart = world.step->lasts(*fault.downtime);
  world.tell(ServerChanged{ServerChanged::Kind::crashed, server, nobody, &fault, machine.restart});
  machine.stream.clear();
  if (machine.upstream != nobody) machine.missed = missed_everything;
  for (int replica = 0; replica < world.server_count(); ++replica) {
    if (world.state.servers[replica].upstream != server) continue;
    for (Write& write : world.server(replica).stream) write.may_vanish = true;
  }
  drop_connections(world, server);
  review_sentinels(world);
}

void restart_server(World& world, int server) {
  Server& machine = world.server(server);
  machine.down = false;
  if (machine.is_live_master()) restore_snapshot(world, server);
  world.tell(ServerChanged{ServerChanged::Kind::restarted, server});
  for (int replica = 0; replica < world.server_count(); ++replica) {
    const int upstream = world.state.servers[replica].upstream;
    if (upstream == server || (replica == server && upstream != nobody)) {
      resynchronise(world, replica);
    }
  }
  come_back(world, server);
}

Variants stall_variants(const World& world, const Fault& /*fault*/, int server) {
  return one_if(world.state.servers[server].is_running());
}

void stall_server(World& world, const Fault& fault, int server, int /*variant*/) {
  Server& machine = world.server(server);
  machine.stall_end = world.step->lasts({1, fault.up_to});
  fall_silent(world, machine);
  world.tell(
      ServerChanged{ServerChanged::Kind::stalled, server, nobody, &fault, machine.stall_end});
  review_sentinels(world);
}

void end_stall(World& world, int server) {
  world.tell(ServerChanged{ServerChanged::Kind::woke, server});
  come_back(world, server);
}

Variants partition_variants(const World& world, const Fault& /*fault*/, int server) {
  const Server& machine = world.state.servers[server];
  const bool is_master = machine.upstream == nobody && server != world.setup.database;
  return one_if(machine.heal == no_instant &&
                (is_master || !world.shortcuts.partitions_only_from_sentinels));
}

void partition_server(World& world, const Fault& fault, int server, int /*variant*/) {
  begin_partition(world, fault, server);
  const bool from_sentinels = world.setup.replicated && is_cut_from_sentinels(world, server);
  if (!from_sentinels && world.shortcuts.partitions_only_from_sentinels) return world.abandon();
  review_sentinels(world);
}

void heal_partition(World& world, int server) {
  forget_cuts(world, server);
  world.tell(ServerChanged{ServerChanged::Kind::healed, server});
  come_back(world, server);
}

// The Sentinels go by what they last heard, so a manual failover may pick any replica.
Variants failover_variants(const World& world, const Fault& /*fault*/, int /*master*/) {
  Variants replicas;
  for (int index = 0; index < world.server_count(); ++index) {
    const Server& server = world.state.servers[index];
    const bool cut = server.cuts.is_cut(sentinels_of(index));
    if (server.upstream != nobody && server.is_running() && !cut) replicas.push_back(index);
  }
  return replicas;
}

void fail_over_manually(World& world, const Fault& fault, int master, int replica) {
  world.tell(ServerChanged{ServerChanged::Kind::failover_ordered, master, nobody, &fault});
  Server& chosen = world.server(replica);
  if (chosen.heal != no_instant) chosen.cuts.decide(sentinels_of(replica), false);
  promote(world, replica);
}

}  // namespace locksim::world

#include "models/world/outages.hpp"

#include "models/world/connections.hpp"
#include "models/world/cuts.hpp"
#include "models/world/failover.hpp"
#include "models/world/persistence.hpp"
#include "models/world/replication.hpp"
#include "models/world/service_call.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic partition_topic{"partition", sim::Topic::Kind::fault};
constexpr sim::Topic stall_topic{"node-stall", sim::Topic::Kind::fault};

void describe(World& world, Record& record, const Fault& fault, Instant end) {
  record.fault = fault.name;
  if (end != no_instant) record.amount = world.recorder->time_of(end) - record.at;
}

void fall_silent(World& world, Server& server) {
  if (world.scenario.deployment.min_replicas_to_write > 0 && server.silent_since == no_instant) {
    server.silent_since = world.now();
  }
}

void come_back(World& world, int server) {
  Server& machine = world.server(server);
  if (machine.stall_end == no_instant && machine.heal == no_instant)
    machine.silent_since = no_instant;
  world.disturbed = true;
  release_held(world, server);
  review_replica_waits(world, server);
  review_sentinels(world);
}

// Whether a partition that holds up no message yet is worth trying only as a cut from the
// Sentinels.
bool only_sentinels_can_tell(const World& world) {
  return world.setup.options.searching && world.setup.options.reductions.late_faults &&
         world.scenario.deployment.min_replicas_to_write == 0;
}

void begin_partition(World& world, const Fault& fault, int server) {
  Server& machine = world.server(server);
  machine.heal = world.step->lasts({1, fault.up_to});
  fall_silent(world, machine);
  if (world.recorder) {
    describe(world, world.recorder->server(RecordKind::partition, server), fault, machine.heal);
  }
  for (int client = 0; client < world.client_count(); ++client) {
    for (Exchange& exchange : world.client(client).exchanges) {
      exchange.past_cut |= exchange.server == server && exchange.stage == Exchange::Stage::reply;
    }
  }
}

}  // namespace

Ways ways_to_crash_server(const World& world, const Fault& /*fault*/, int server) {
  return Ways(world.state.servers[server].down ? 0 : 1);
}

void crash_server(World& world, const Fault& fault, int server, int /*way*/) {
  keep_what_survives(world, fault, server);
  Server& machine = world.server(server);
  machine.down = true;
  machine.fenced = false;
  machine.stall_end = no_instant;
  if (machine.heal == no_instant) machine.silent_since = no_instant;
  if (fault.downtime) machine.restart = world.step->lasts(*fault.downtime);
  if (world.recorder) {
    Record& record = world.recorder->holdings(RecordKind::crash, server);
    describe(world, record, fault, machine.restart);
    if (fault.power_loss) record.text = "power loss";
  }
  machine.stream.clear();
  if (machine.upstream != nobody) machine.missed = UINT8_MAX;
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
  if (machine.serving()) {
    machine.data = call_service(world, {.function = Function::restore, .server = server}).data;
  }
  if (world.recorder) {
    const bool empty = world.scenario.deployment.persistence == Persistence::none;
    const char* kept = machine.lost_writes ? "snapshot" : "everything";
    world.recorder->holdings(RecordKind::restart, server).text = empty ? "empty" : kept;
  }
  for (int replica = 0; replica < world.server_count(); ++replica) {
    const int upstream = world.state.servers[replica].upstream;
    if (upstream == server || (replica == server && upstream != nobody))
      resynchronise(world, replica);
  }
  come_back(world, server);
}

Ways ways_to_stall(const World& world, const Fault& /*fault*/, int server) {
  const Server& machine = world.state.servers[server];
  return Ways(machine.down || machine.stall_end != no_instant ? 0 : 1);
}

void stall_server(World& world, const Fault& fault, int server, int /*way*/) {
  Server& machine = world.server(server);
  machine.stall_end = world.step->lasts({1, fault.up_to});
  fall_silent(world, machine);
  if (world.recorder) {
    describe(world, world.recorder->server(RecordKind::stall, server), fault, machine.stall_end);
  }
  review_sentinels(world);
}

void end_stall(World& world, int server) {
  if (world.recorder) world.recorder->server(RecordKind::wake, server);
  come_back(world, server);
}

Ways ways_to_partition(const World& world, const Fault& /*fault*/, int server) {
  const Server& machine = world.state.servers[server];
  const bool can_show = !only_sentinels_can_tell(world) ||
                        (machine.upstream == nobody && server != world.setup.database);
  return Ways(machine.heal == no_instant && can_show ? 1 : 0);
}

void partition_server(World& world, const Fault& fault, int server, int /*way*/) {
  begin_partition(world, fault, server);
  if (world.setup.replicated && !is_cut_from_sentinels(world, server) &&
      only_sentinels_can_tell(world)) {
    return world.abandon();
  }
  review_sentinels(world);
}

bool offer_partition(World& world, int server) {
  const FaultSet aimed =
      open_faults(world, FaultKind::partition) & world.setup.server_faults[server];
  const Fault* fault = offer(world, partition_topic, aimed);
  if (fault != nullptr) begin_partition(world, *fault, server);
  return fault != nullptr;
}

bool offer_stall(World& world, int server) {
  if (world.setup.replicated) return false;
  const FaultSet aimed =
      open_faults(world, FaultKind::node_stall) & world.setup.server_faults[server];
  const Fault* fault = offer(world, stall_topic, aimed);
  if (fault != nullptr) stall_server(world, *fault, server, 0);
  return fault != nullptr;
}

void heal_partition(World& world, int server) {
  Server& machine = world.server(server);
  machine.cuts = {};
  for (int index = 0; index < world.client_count(); ++index) {
    Client& client = world.client(index);
    client.cuts.forget(server);
    for (Exchange& exchange : client.exchanges) exchange.past_cut &= exchange.server != server;
  }
  if (world.recorder) world.recorder->server(RecordKind::heal, server);
  come_back(world, server);
}

}  // namespace locksim::world

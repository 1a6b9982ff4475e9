#include "models/world/servers/replication.hpp"

#include <algorithm>

#include "models/world/clocks.hpp"
#include "models/world/fault_budget.hpp"
#include "models/world/network/connections.hpp"
#include "models/world/network/partitions.hpp"
#include "models/world/servers/failover.hpp"
#include "models/world/servers/persistence.hpp"
#include "models/world/servers/service_call.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic silent_replica_topic{"replica counts as lagging"};
constexpr std::size_t longest_stream = 400;

bool is_cut_from_master(World& world, int replica) {
  const bool cut = is_cut_from_server(world, replica, world.state.servers[replica].upstream);
  if (cut) review_sentinels(world);
  return cut;
}

bool is_online(const Server& replica, int master) {
  return replica.upstream == master && !replica.down && replica.missed == 0;
}

void append(World& world, int replica, Write write) {
  auto& stream = world.server(replica).stream;
  if (stream.size() == longest_stream) throw sim::CapReached("a replica falls behind without end");
  write.due = world.after(world.scenario.deployment.replication_lag);
  world.tell(WriteChanged{WriteChanged::Kind::sent, replica, write});
  stream.push_back(write);
}

bool put_off(World& world, int replica, Write& write) {
  const int master = world.state.servers[replica].upstream;
  const FaultSet aimed = world.setup.server_faults[replica] | world.setup.server_faults[master];
  const Fault* fault =
      offer(world, loss_topic, aimed & open_faults(world, FaultKind::message_loss));
  if (fault == nullptr) {
    fault = offer(world, delay_topic, aimed & open_faults(world, FaultKind::message_delay));
  }
  if (fault == nullptr) return false;
  const Millis longest = fault->kind == FaultKind::message_loss
                             ? world.setup.options.redis.reconnection
                             : fault->up_to;
  write.due = world.step->lasts({1, longest});
  write.delayed = true;
  world.tell(WriteChanged{WriteChanged::Kind::delayed, replica, write, fault});
  return true;
}

void lose_rest(World& world, int replica) {
  Server& machine = world.server(replica);
  world.tell(WriteChanged{WriteChanged::Kind::lost, replica, machine.stream[0]});
  const auto kept = std::ranges::find(machine.stream, false, &Write::may_vanish);
  machine.missed = static_cast<std::uint8_t>(std::min<std::ptrdiff_t>(
      machine.missed + (kept - machine.stream.begin()), missed_everything));
  machine.stream.erase(machine.stream.begin(), kept);
}

bool is_good(World& world, int replica, int master) {
  const Server& machine = world.state.servers[replica];
  if (!is_online(machine, master)) return false;
  if (machine.stall_end == no_instant && !is_cut_from_master(world, replica)) return true;
  const bool own_fault = machine.stall_end != no_instant || machine.cuts.is_cut(master);
  const Instant since = (own_fault ? machine : world.state.servers[master]).silent_since;
  const Range lag_tolerance = world.setup.options.redis.lag_tolerance;
  const Sum excess = Sum::of_instant(world.now()) - Sum::of_instant(since) -
                     static_cast<double>(world.scenario.deployment.min_replicas_max_lag);
  if (world.step->at_most_zero(excess - static_cast<double>(lag_tolerance.min))) return true;
  return world.step->at_most_zero(excess - static_cast<double>(lag_tolerance.max)) &&
         world.step->choose(silent_replica_topic, 2) == 0;
}

}  // namespace

void replicate(World& world, int master, int client, ConnectionId connection) {
  std::optional<Write> write;
  for (int replica = 0; replica < world.server_count(); ++replica) {
    const Server& machine = world.state.servers[replica];
    if (machine.upstream != master || machine.down) continue;
    if (!write) write = Write{.snapshot = snapshot_of(world, master)};
    if (world.shortcuts.keeps(Feature::waits_for_replicas) &&
        connection < first_closed_connection) {
      write->client = client;
      write->connection = connection;
    }
    append(world, replica, *write);
  }
}

void resynchronise(World& world, int replica) {
  Server& machine = world.server(replica);
  if (machine.down || !world.state.servers[machine.upstream].is_live_master()) return;
  machine.missed = std::max<std::uint8_t>(machine.missed, 1);
  append(world, replica, {.snapshot = snapshot_of(world, machine.upstream), .full_sync = true});
}

void apply_write(World& world, int replica, std::size_t index) {
  Server& machine = world.server(replica);
  Write& head = machine.stream[index];
  head.due = no_instant;
  head.delayed = false;
  if (index > 0 || machine.stall_end != no_instant) return;
  if (is_cut_from_master(world, replica)) return;
  if (put_off(world, replica, head)) return;
  if (head.may_vanish && world.step->choose(vanish_topic, 2) == 1) {
    lose_rest(world, replica);
  } else {
    Write write = head;
    machine.stream.erase(machine.stream.begin());
    before_write(world, replica);
    machine.data = write.snapshot;
    if (write.full_sync) machine.missed = 0;
    world.tell(WriteChanged{WriteChanged::Kind::applied, replica, write});
    review_replica_waits(world, machine.upstream);
  }
  if (!machine.stream.empty() && machine.stream[0].due == no_instant)
    machine.stream[0].due = world.now();
}

int connected_replicas(const World& world, int master) {
  return static_cast<int>(std::ranges::count_if(
      world.state.servers, [&](const Server& replica) { return is_online(replica, master); }));
}

int acknowledged_replicas(World& world, int master, int client, ConnectionId connection,
                          bool on_disk) {
  world.shortcuts.require(Feature::waits_for_replicas);
  if (on_disk && !is_append_only(world.scenario.deployment.persistence)) return 0;
  const auto own = [&](const Write& write) {
    return write.client == client && write.connection == connection;
  };
  return static_cast<int>(std::ranges::count_if(world.state.servers, [&](const Server& replica) {
    return is_online(replica, master) && std::ranges::none_of(replica.stream, own) &&
           !(on_disk && replica.disk_behind);
  }));
}

bool has_enough_replicas(World& world, int master) {
  if (world.scenario.deployment.min_replicas_max_lag == 0) return true;
  int good = 0;
  for (int replica = 0; replica < world.server_count(); ++replica) {
    good += is_good(world, replica, master) ? 1 : 0;
  }
  return good >= world.scenario.deployment.min_replicas_to_write;
}

void begin_replica_wait(World& world, int client, std::size_t index, const ReplicaWait& wait) {
  Message& message = world.client(client).messages[index];
  message.stage = Message::Stage::replica_wait;
  message.replicas_wanted = static_cast<std::uint8_t>(std::clamp(wait.replicas, 0, 255));
  message.wants_aof = wait.aof;
  message.wants_local_aof = wait.local;
  const int master = message.server;
  const Millis limit = std::min(wait.timeout, sim::longest_timer);
  if (limit > 0)
    message.due = world.after(drifted(world, world.state.servers[master].clock, limit));
  for (int server = 0; wait.aof && server < world.server_count(); ++server) {
    if (server == master || is_online(world.state.servers[server], master)) {
      allow_pending_fsync(world, server);
    }
  }
  answer_replica_wait(world, client, index, false);
}

void answer_replica_wait(World& world, int client, std::size_t index, bool expired) {
  Message& message = world.client(client).messages[index];
  const Server& master = world.state.servers[message.server];
  if (master.stall_end != no_instant) {
    if (expired) message.due = no_instant;
    if (expired) message.replicas_wanted = message.wants_local_aof = false;
    return;
  }
  const int replicas =
      acknowledged_replicas(world, message.server, client, message.connection, message.wants_aof);
  const bool synced = is_append_only(world.scenario.deployment.persistence) && !master.disk_behind;
  if (!expired && (replicas < message.replicas_wanted || (message.wants_local_aof && !synced)))
    return;
  const Value count = Value::of_number(replicas);
  send_reply(
      world, client, index,
      world.constant(message.wants_aof ? Value::of_items({Value::of_number(synced ? 1 : 0), count})
                                       : count));
}

void for_each_replica_wait(World& world, int master,
                           const std::function<void(int client, std::size_t index)>& visit) {
  if (!world.shortcuts.keeps(Feature::waits_for_replicas)) return;
  for (int client = 0; client < world.client_count(); ++client) {
    // Backwards, since answering one may remove it.
    const auto& messages = world.state.clients[client].messages;
    for (std::size_t index = messages.size(); index-- > 0;) {
      if (index < messages.size() && messages[index].server == master &&
          messages[index].stage == Message::Stage::replica_wait) {
        visit(client, index);
      }
    }
  }
}

void review_replica_waits(World& world, int master) {
  for_each_replica_wait(world, master, [&](int client, std::size_t index) {
    answer_replica_wait(world, client, index, false);
  });
}

}  // namespace locksim::world

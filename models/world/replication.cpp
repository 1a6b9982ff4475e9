#include "models/world/replication.hpp"

#include <algorithm>

#include "models/world/calls.hpp"
#include "models/world/cuts.hpp"
#include "models/world/network.hpp"
#include "models/world/persistence.hpp"
#include "models/world/service_call.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic silent_replica_topic{"replica counts as lagging"};
constexpr std::size_t longest_stream = 400;
constexpr std::uint8_t missed_everything = UINT8_MAX;
// A replica whose link broke connects again within this, and resumes where it was.
constexpr Millis reconnection = 1000;
// Replicas report once a second, and their lag is judged in whole seconds, once a second.
constexpr Range lag_tolerance{-1000, 2000};

bool is_online(const Server& replica, int master) {
  return replica.upstream == master && !replica.down && replica.missed == 0;
}

void append(World& world, int replica, Write write) {
  auto& stream = world.server(replica).stream;
  if (stream.size() == longest_stream) throw sim::CapReached("a replica falls behind without end");
  write.due = world.after(world.scenario.deployment.replication_lag);
  if (world.recorder) write.record = world.recorder->last();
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
  write.due =
      world.step->lasts({1, fault->kind == FaultKind::message_loss ? reconnection : fault->up_to});
  write.delayed = world.setup.watch == Watch::availability;
  if (world.recorder) {
    Record& record = world.recorder->server(RecordKind::delay, replica);
    record.peer = world.server_name(master);
    record.fault = fault->name;
    record.amount = world.recorder->time_of(write.due) - record.at;
  }
  return true;
}

void lose_rest(World& world, int replica) {
  Server& machine = world.server(replica);
  const auto kept = std::ranges::find(machine.stream, false, &Write::may_vanish);
  machine.missed = static_cast<std::uint8_t>(std::min<std::ptrdiff_t>(
      machine.missed + (kept - machine.stream.begin()), missed_everything));
  machine.stream.erase(machine.stream.begin(), kept);
  if (!world.recorder) return;
  Record& record = world.recorder->server(RecordKind::drop, replica);
  record.peer = world.server_name(machine.upstream);
  record.text = "replication lost in the crash";
}

bool is_good(World& world, int replica, int master) {
  const Server& machine = world.state.servers[replica];
  if (!is_online(machine, master)) return false;
  if (machine.stall_end == no_instant && !is_cut_from_server(world, replica, master)) return true;
  const bool own_fault = machine.stall_end != no_instant || machine.cuts.is_cut(master);
  const Instant since = (own_fault ? machine : world.state.servers[master]).silent_since;
  const Sum excess = Sum::of_instant(world.now()) - Sum::of_instant(since) -
                     static_cast<double>(world.scenario.deployment.min_replicas_max_lag);
  if (world.step->at_most_zero(excess - static_cast<double>(lag_tolerance.min))) return true;
  return world.step->at_most_zero(excess - static_cast<double>(lag_tolerance.max)) &&
         world.step->choose(silent_replica_topic, 2) == 0;
}

}  // namespace

void replicate(World& world, int master, int client, Lane lane) {
  std::optional<Write> write;
  for (int replica = 0; replica < world.server_count(); ++replica) {
    const Server& machine = world.state.servers[replica];
    if (machine.upstream != master || machine.down) continue;
    if (!write) write = Write{.snapshot = snapshot_of(world, master)};
    if (world.setup.seen(Habit::waits_for_replicas) && lane < first_closed_lane) {
      write->client = client;
      write->lane = lane;
    }
    append(world, replica, *write);
  }
}

void resynchronise(World& world, int replica) {
  Server& machine = world.server(replica);
  if (machine.down || !world.state.servers[machine.upstream].serving()) return;
  machine.missed = std::max<std::uint8_t>(machine.missed, 1);
  append(world, replica, {.snapshot = snapshot_of(world, machine.upstream), .full_sync = true});
}

void apply_write(World& world, int replica, std::size_t index) {
  Server& machine = world.server(replica);
  Write& head = machine.stream[index];
  head.due = no_instant;
  world.disturbed |= std::exchange(head.delayed, false);
  if (index > 0 || machine.stall_end != no_instant) return;
  if (is_cut_from_server(world, replica, machine.upstream)) return;
  if (put_off(world, replica, head)) return;
  if (head.may_vanish && world.step->choose(vanish_topic, 2) == 1) {
    lose_rest(world, replica);
  } else {
    const Write write = head;
    machine.stream.erase(machine.stream.begin());
    before_write(world, replica);
    machine.data = write.snapshot;
    if (write.full_sync) machine.missed = 0;
    if (world.recorder) {
      Record& record = world.recorder->holdings(RecordKind::replicate, replica);
      record.peer = world.server_name(machine.upstream);
      record.request = write.record;
      if (write.full_sync) record.text = "full sync";
    }
    review_replica_waits(world, machine.upstream);
  }
  if (!machine.stream.empty() && machine.stream[0].due == no_instant)
    machine.stream[0].due = world.now();
}

int connected_replicas(const World& world, int master) {
  return static_cast<int>(std::ranges::count_if(
      world.state.servers, [&](const Server& replica) { return is_online(replica, master); }));
}

int acknowledged_replicas(World& world, int master, int client, Lane lane, bool on_disk) {
  world.setup.discover(Habit::waits_for_replicas);
  if (on_disk && world.scenario.deployment.persistence < Persistence::aof_everysec) return 0;
  const auto own = [&](const Write& write) { return write.client == client && write.lane == lane; };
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
  Exchange& exchange = world.client(client).exchanges[index];
  exchange.stage = Exchange::Stage::replica_wait;
  exchange.replicas_wanted = static_cast<std::uint8_t>(std::clamp(wait.replicas, 0, 255));
  exchange.wants_aof = wait.aof;
  exchange.wants_local_aof = wait.local;
  const Millis limit = std::min(wait.timeout, sim::longest_duration);
  if (limit > 0) exchange.due = world.after({limit, limit});
  answer_replica_wait(world, client, index, false);
}

void answer_replica_wait(World& world, int client, std::size_t index, bool expired) {
  Exchange& exchange = world.client(client).exchanges[index];
  const Server& master = world.state.servers[exchange.server];
  if (master.stall_end != no_instant) {
    if (expired) exchange.due = no_instant;
    if (expired) exchange.replicas_wanted = exchange.wants_local_aof = false;
    return;
  }
  const int replicas =
      acknowledged_replicas(world, exchange.server, client, exchange.lane, exchange.wants_aof);
  const bool synced =
      world.scenario.deployment.persistence >= Persistence::aof_everysec && !master.disk_behind;
  if (!expired && (replicas < exchange.replicas_wanted || (exchange.wants_local_aof && !synced)))
    return;
  const Value count = Value::of_number(replicas);
  send_reply(
      world, client, index,
      world.constant(exchange.wants_aof ? Value::of_items({Value::of_number(synced ? 1 : 0), count})
                                        : count));
}

void review_replica_waits(World& world, int master) {
  if (!world.setup.seen(Habit::waits_for_replicas)) return;
  for (int client = 0; client < world.client_count(); ++client) {
    const auto& exchanges = world.state.clients[client].exchanges;
    for (std::size_t index = exchanges.size(); index-- > 0;) {
      if (index < exchanges.size() && exchanges[index].server == master &&
          exchanges[index].stage == Exchange::Stage::replica_wait) {
        answer_replica_wait(world, client, index, false);
      }
    }
  }
}

}  // namespace locksim::world

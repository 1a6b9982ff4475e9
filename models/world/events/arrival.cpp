#include "models/world/events/arrival.hpp"

#include "models/world/clients/calls.hpp"
#include "models/world/fault_budget.hpp"
#include "models/world/faults/outages.hpp"
#include "models/world/network/closing.hpp"
#include "models/world/network/connections.hpp"
#include "models/world/network/partitions.hpp"
#include "models/world/servers/failover.hpp"
#include "models/world/servers/replication.hpp"
#include "models/world/servers/serving.hpp"

namespace locksim::world {
namespace {

using Stage = Message::Stage;

constexpr sim::Topic caught_topic{"caught by partition"};
constexpr sim::Topic stall_topic{"node-stall", sim::Topic::Kind::fault};

/// One message, at the moment at which it would arrive.
class Arrival {
 public:
  Arrival(World& world, int client, std::size_t index)
      : world_(world),
        client_(client),
        index_(index),
        message_(world.client(client).messages[index]),
        server_(world.state.servers[message_.server]) {}

  void run() {
    message_.due = no_instant;
    message_.delayed = false;
    if (is_behind(world_.state.clients[client_], index_)) return;
    if (world_.setup.can_hang && (struck_by_fault() || stopped_by_partition())) return;
    const bool inbound = message_.is_inbound();
    if (inbound && server_.down) return lose(Loss::server_down);
    if (inbound && !server_.is_live_master()) return lose(Loss::not_a_master);
    if (inbound && needs_lost_connection()) return lose(Loss::connection_gone);
    if (inbound && meets_stall()) return hold();
    if (message_.may_vanish && world_.step->choose(vanish_topic, 2) == 1)
      return lose(Loss::vanished);
    (inbound ? serve_request : receive)(world_, client_, index_);
  }

 private:
  void tell(MessageChanged::Kind kind, const Fault* fault = nullptr, Loss loss = Loss::none) {
    world_.tell(MessageChanged{kind, client_, message_, fault, loss});
  }

  void lose(Loss loss, const Fault* fault = nullptr) {
    tell(MessageChanged::Kind::lost, fault, loss);
    break_message(world_, client_, index_);
  }

  void hold() {
    message_.late = message_.awaited;
    message_.past_cut = false;
    tell(MessageChanged::Kind::held);
  }

  bool struck_by_fault() {
    if (message_.stage == Stage::close) return false;
    const FaultSet aimed =
        world_.setup.clients[client_].faults | world_.setup.server_faults[message_.server];
    if (const Fault* fault =
            offer(world_, loss_topic, aimed & open_faults(world_, FaultKind::message_loss))) {
      lose(Loss::fault, fault);
      return true;
    }
    const Fault* fault =
        offer(world_, delay_topic, aimed & open_faults(world_, FaultKind::message_delay));
    if (fault == nullptr) return false;
    message_.due = world_.step->lasts({1, fault->up_to});
    message_.late = message_.awaited;
    message_.delayed = true;
    tell(MessageChanged::Kind::delayed, fault);
    return true;
  }

  bool stopped_by_partition() {
    if (message_.past_cut && world_.step->choose(caught_topic, 2) == 0) return false;
    if (!is_cut_from_client(world_, message_.server, client_)) return false;
    review_sentinels(world_);
    // Whether it was lost or only held is decided once the partition heals.
    hold();
    message_.may_vanish |= message_.stage != Stage::close;
    return true;
  }

  bool needs_lost_connection() {
    const Client& owner = world_.state.clients[client_];
    if (!owner.connection_lost || !message_.awaited) return false;
    const ActionPattern& call = world_.action_of(*owner.task(message_.connection));
    return call.target != Target::database && call.is_bound_to_connection();
  }

  // A stall may begin at this very moment. With Sentinels to notice it, it is an event of its own.
  bool meets_stall() {
    if (server_.stall_end != no_instant) return true;
    if (world_.setup.replicated) return false;
    const FaultSet aimed =
        open_faults(world_, FaultKind::node_stall) & world_.setup.server_faults[message_.server];
    const Fault* fault = offer(world_, stall_topic, aimed);
    if (fault != nullptr) stall_server(world_, *fault, message_.server);
    return fault != nullptr;
  }

  World& world_;
  int client_;
  std::size_t index_;
  Message& message_;
  const Server& server_;
};

}  // namespace

void arrive(World& world, int client, std::size_t index) {
  const Message& message = world.state.clients[client].messages[index];
  if (message.stage == Stage::failure) return notice_failure(world, client, index);
  if (message.stage == Stage::replica_wait) return answer_replica_wait(world, client, index, true);
  const int server = message.server;
  const ConnectionId connection = message.connection;
  world.tell(ArrivalBegan{client, message});
  Arrival(world, client, index).run();
  if (connection >= first_closed_connection) {
    renumber_closed_connections(world, client, server, connection);
  }
  world.tell(ArrivalEnded{client, connection});
}

}  // namespace locksim::world

#include "models/world/network.hpp"

#include <algorithm>

#include "models/world/calls.hpp"
#include "models/world/connections.hpp"
#include "models/world/cuts.hpp"
#include "models/world/outages.hpp"
#include "models/world/program_call.hpp"
#include "models/world/replication.hpp"
#include "models/world/servers.hpp"
#include "models/world/tasks.hpp"

namespace locksim::world {
namespace {

using Stage = Exchange::Stage;

constexpr sim::Topic caught_topic{"caught by partition"};

/// One message, at the moment at which it would arrive.
class Arrival {
 public:
  Arrival(World& world, int client, std::size_t index)
      : world_(world),
        client_(client),
        index_(index),
        exchange_(world.client(client).exchanges[index]),
        server_(world.state.servers[exchange_.server]),
        inbound_(exchange_.stage <= Stage::close) {}

  void run() {
    const bool out_of_turn = is_out_of_turn();
    exchange_.due = no_instant;
    world_.disturbed |= std::exchange(exchange_.delayed, false);
    if (is_behind(world_.state.clients[client_], index_)) return;
    if (world_.setup.can_hang && (struck_by_fault() || stopped_by_partition())) return;
    if (inbound_ && !server_.serving()) return lose(server_.down ? "server down" : "not a master");
    if (inbound_ && needs_lost_connection()) return lose("connection gone");
    if (inbound_ && (server_.stall_end != no_instant || offer_stall(world_, exchange_.server))) {
      return hold();
    }
    if (exchange_.may_vanish && world_.step->choose(vanish_topic, 2) == 1) {
      return out_of_turn ? world_.abandon() : lose("lost on the way");
    }
    if (!inbound_) return receive_reply(world_, client_, index_);
    const Term before = server_.data;
    const bool had_links = !server_.links.empty();
    serve_request(world_, client_, index_);
    if (out_of_turn && !had_links && server_.data == before && !world_.disturbed) world_.abandon();
  }

 private:
  Record* record(RecordKind kind) {
    if (!world_.recorder || exchange_.stage == Stage::close) return nullptr;
    return inbound_ ? &world_.recorder->at_server(kind, client_, exchange_)
                    : &world_.recorder->at_client(kind, client_, exchange_);
  }

  void lose(const char* why, const Fault* fault = nullptr) {
    if (Record* dropped = record(RecordKind::drop)) {
      dropped->text = why;
      if (fault != nullptr) dropped->fault = fault->name;
    }
    break_exchange(world_, client_, index_);
  }

  void hold() {
    record(RecordKind::hold);
    exchange_.late = exchange_.awaited;
    exchange_.exposed = exchange_.past_cut = false;
  }

  bool struck_by_fault() {
    if (exchange_.stage == Stage::close) return false;
    const FaultSet aimed =
        world_.setup.clients[client_].faults | world_.setup.server_faults[exchange_.server];
    if (const Fault* fault =
            offer(world_, loss_topic, aimed & open_faults(world_, FaultKind::message_loss))) {
      lose("lost", fault);
      return true;
    }
    const Fault* fault =
        offer(world_, delay_topic, aimed & open_faults(world_, FaultKind::message_delay));
    if (fault == nullptr) return false;
    exchange_.due = world_.step->lasts({1, fault->up_to});
    exchange_.late = exchange_.awaited;
    exchange_.delayed = world_.setup.watch == Watch::availability;
    exchange_.exposed = false;
    if (Record* delay = record(RecordKind::delay)) {
      delay->fault = fault->name;
      delay->amount = world_.recorder->time_of(exchange_.due) - delay->at;
    }
    return true;
  }

  // See Reductions::ordered_losses.
  [[nodiscard]] bool is_out_of_turn() const {
    const auto can_be_lost_now = [&](const Exchange& other) {
      return other.stage == Stage::request && other.may_vanish && other.lane >= first_closed_lane &&
             other.server == exchange_.server && other.due == exchange_.due;
    };
    if (!world_.setup.options.reductions.ordered_losses || !can_be_lost_now(exchange_))
      return false;
    const auto shares_lane = [&](const Exchange& other) {
      return same_connection(other, exchange_);
    };
    if (std::ranges::count_if(world_.state.clients[client_].exchanges, shares_lane) > 1)
      return false;
    for (const Client& client : world_.state.clients) {
      const auto first = std::ranges::find_if(client.exchanges, can_be_lost_now);
      if (first != client.exchanges.end()) return &*first != &exchange_;
    }
    return false;
  }

  // Neither a pipeline nor a call that must stay on its connection can outlive it.
  bool needs_lost_connection() {
    Client& owner = world_.client(client_);
    if (!owner.connection_lost || !exchange_.awaited) return false;
    const Plan& plan = plan_of(world_, *find_task(owner, exchange_.lane));
    return plan.target != Target::database && (plan.same_server || plan.gather == Gather::in_order);
  }

  bool stopped_by_partition() {
    if (server_.heal == no_instant && open_faults(world_, FaultKind::partition) == 0) return false;
    if (exchange_.past_cut && world_.step->choose(caught_topic, 2) == 0) return false;
    if (!is_cut_from_client(world_, exchange_.server, client_)) return false;
    // Nobody can tell a lost message from a held one before the partition heals, so that is decided
    // then.
    hold();
    exchange_.may_vanish |= exchange_.stage != Stage::close;
    return true;
  }

  World& world_;
  int client_;
  std::size_t index_;
  Exchange& exchange_;
  const Server& server_;
  bool inbound_;
};

}  // namespace

void arrive(World& world, int client, std::size_t index) {
  const Exchange& exchange = world.state.clients[client].exchanges[index];
  if (exchange.stage == Stage::failure) return notice_failure(world, client, index);
  if (exchange.stage == Stage::replica_wait) return answer_replica_wait(world, client, index, true);
  const int server = exchange.server;
  const Lane lane = exchange.lane;
  Arrival(world, client, index).run();
  if (lane >= first_closed_lane) pack_closed_lanes(world, client, server, lane);
  if (world.setup.can_hang) reveal_failures(world, client, lane);
}

}  // namespace locksim::world

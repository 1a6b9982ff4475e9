// Leaves out: most orders of abandoned requests that reach one server in the same instant, as when
// a partition heals. Only the first of them may be lost, or run to no effect. The others are tried
// out of turn only if that changes something.
//
// Sound because a request that has no effect can as well be lost last of all, in the same instant.
// Applies to requests that may each be lost, and are each alone on a closed connection.

#include <algorithm>

#include "models/reductions/reductions.hpp"

namespace locksim::world {
namespace {

bool is_out_of_turn(const World& world, int client, const Message& message) {
  const auto can_be_lost_now = [&](const Message& other) {
    return other.stage == Message::Stage::request && other.may_vanish &&
           other.connection >= first_closed_connection && other.server == message.server &&
           other.due == message.due;
  };
  const auto is_beside_it = [&](const Message& other) { return other.shares_connection(message); };
  if (!can_be_lost_now(message) || message.delayed ||
      std::ranges::count_if(world.state.clients[client].messages, is_beside_it) > 1) {
    return false;
  }
  for (const Client& owner : world.state.clients) {
    const auto first = std::ranges::find_if(owner.messages, can_be_lost_now);
    if (first != owner.messages.end()) return &*first != &message;
  }
  return false;
}

}  // namespace

void order_losses(const ReducedWorld& reduced) {
  struct OutOfTurn {
    Term data;  ///< The server's, before.
    bool is_known = false;
  };
  World& world = reduced.world;
  const auto arrival = std::make_shared<std::optional<OutOfTurn>>();
  world.observe<ArrivalBegan>([&world, arrival](const ArrivalBegan& began) {
    arrival->reset();
    if (!is_out_of_turn(world, began.client, began.message)) return;
    const Server& server = world.state.servers[began.message.server];
    *arrival = {server.data, !server.known_connections.empty()};
  });
  world.observe<MessageChanged>([&world, arrival](const MessageChanged& change) {
    if (change.loss == Loss::vanished && *arrival) world.abandon();
  });
  world.observe<RequestRan>([&world, arrival](const RequestRan& request) {
    if (!*arrival || (*arrival)->is_known || request.wrote) return;
    const bool judged = request.message.server == world.setup.database;
    if (!judged && world.state.servers[request.message.server].data == (*arrival)->data)
      world.abandon();
  });
}

}  // namespace locksim::world

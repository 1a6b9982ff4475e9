#include "models/world/network/connections.hpp"

#include <algorithm>

#include "models/errors.hpp"

namespace locksim::world {
namespace {

using Stage = Message::Stage;

constexpr std::size_t most_messages = 200;

// A program that only counts votes would never see the error that its wrong request gets.
void refuse_hidden_mistake(World& world, int client, const Message& message, Term reply) {
  if (!reply.shape->is_mistake || !message.awaited) return;
  const ActionPattern& call = world.action_of(*world.client(client).task(message.connection));
  if (call.gather == Gather::one || call.gather == Gather::in_order ||
      call.gather == Gather::unordered) {
    return;
  }
  throw InputError(call.source + ": the server answers \"" + decode(reply.shape->text)["err"].text +
                   "\". Correct the command");
}

}  // namespace

bool awaits(const Client& client, ConnectionId connection, std::optional<Stage> stage) {
  return std::ranges::any_of(client.messages, [&](const Message& message) {
    return message.awaited && message.connection == connection &&
           (!stage || message.stage == *stage);
  });
}

Message& enqueue(World& world, int client, const Message& message) {
  auto& messages = world.client(client).messages;
  if (messages.size() == most_messages) {
    throw sim::CapReached("a client's messages pile up without end");
  }
  if (messages.empty() || messages.back().connection <= message.connection) {
    return messages.emplace_back(message);
  }
  return *messages.insert(
      std::ranges::upper_bound(messages, message.connection, {}, &Message::connection), message);
}

void transmit(World& world, int client, Message message) {
  message.due = world.after(world.scenario.latency);
  if (message.resends > 0) message.request = message.payload;
  world.tell(MessageChanged{MessageChanged::Kind::sent, client, message});
  enqueue(world, client, message);
}

void send_reply(World& world, int client, std::size_t index, Term reply) {
  Message& message = world.client(client).messages[index];
  refuse_hidden_mistake(world, client, message, reply);
  message.stage = Stage::reply;
  message.payload = reply;
  message.due = no_instant;
  message.replicas_wanted = 0;
  message.wants_aof = message.wants_local_aof = message.may_vanish = false;
  if (message.resends == 0) message.claim = {};
  world.tell(MessageChanged{MessageChanged::Kind::sent, client, message});
  if (!message.awaited) return remove_message(world, client, index);
  release_next(world, client, message);
  if (world.shortcuts.takes_reply(client, index)) return;
  message.due = world.after(world.scenario.latency);
}

void remove_message(World& world, int client, std::size_t index) {
  auto& messages = world.client(client).messages;
  const Message removed = messages[index];
  messages.erase(messages.begin() + static_cast<std::ptrdiff_t>(index));
  release_next(world, client, removed);
}

// A program sees the replies of a call only all together, so their order is not kept.
bool is_behind(const Client& client, std::size_t index) {
  const Message& message = client.messages[index];
  if (message.stage == Stage::reply) return false;
  for (std::size_t i = 0; i < index; ++i) {
    const Message& older = client.messages[i];
    if (!older.shares_connection(message)) continue;
    const bool unanswered =
        older.is_inbound() || older.is_at_server() || older.stage == Stage::failure;
    if (message.stage == Stage::push ? older.stage == Stage::push : unanswered) return true;
  }
  return false;
}

void release_next(World& world, int client, const Message& ahead) {
  Client& owner = world.client(client);
  for (std::size_t i = 0; i < owner.messages.size(); ++i) {
    Message& message = owner.messages[i];
    if (message.due != no_instant || &message == &ahead || !message.shares_connection(ahead))
      continue;
    if (message.stage == Stage::reply || !message.is_travelling() || is_behind(owner, i)) continue;
    message.due = world.now();
    message.late |= ahead.late;
  }
}

void release_held(World& world, int server) {
  for (int client = 0; client < world.client_count(); ++client) {
    Client& owner = world.client(client);
    for (std::size_t i = 0; i < owner.messages.size(); ++i) {
      Message& message = owner.messages[i];
      if (message.server != server || message.due != no_instant) continue;
      if (message.is_travelling() && !is_behind(owner, i)) message.due = world.now();
    }
  }
  for (int replica = 0; replica < world.server_count(); ++replica) {
    const Server& machine = world.state.servers[replica];
    if (machine.stream.empty() || machine.stream[0].due != no_instant) continue;
    if (replica == server || machine.upstream == server) {
      world.server(replica).stream[0].due = world.now();
    }
  }
}

}  // namespace locksim::world

#include "models/world/network/closing.hpp"

#include <algorithm>

#include "models/world/network/connections.hpp"

namespace locksim::world {
namespace {

using Stage = Message::Stage;

bool is_in_use(const World& world, int client, int server, ConnectionId connection) {
  const auto in_flight = [&](const Message& message) {
    return message.server == server && message.connection == connection;
  };
  const auto is_it = [&](const KnownConnection& known) {
    return known.client == client && known.connection == connection;
  };
  return std::ranges::any_of(world.state.clients[client].messages, in_flight) ||
         std::ranges::any_of(world.state.servers[server].known_connections, is_it);
}

/// True if the server knew the connection.
bool renumber_at_server(World& world, const ConnectionMoved& move) {
  world.tell(move);
  for (KnownConnection& known : world.server(move.server).known_connections) {
    if (known.client != move.client || known.connection != move.from) continue;
    known.connection = move.to.value();
    return true;
  }
  return false;
}

// Only the connection that made a write can WAIT for it.
void forget_writes(World& world, int client, ConnectionId connection, int master) {
  for (int replica = 0; replica < world.server_count(); ++replica) {
    if (world.state.servers[replica].upstream != master) continue;
    for (Write& write : world.server(replica).stream) {
      if (write.client != client || write.connection != connection) continue;
      write.client = nobody;
      write.connection = main_connection;
    }
  }
}

}  // namespace

ConnectionId free_closed_number(const World& world, int client, int server) {
  for (ConnectionId connection = first_closed_connection; connection < UINT8_MAX; ++connection) {
    if (!is_in_use(world, client, server, connection)) return connection;
  }
  throw sim::CapReached("a client's closed connections pile up without end");
}

void close_connection(World& world, int client, ConnectionId connection, int server,
                      bool may_lose_requests) {
  if (world.setup.replicated) forget_writes(world, client, connection, server);
  if (!is_in_use(world, client, server, connection)) {
    return world.tell(ConnectionMoved{client, server, connection});
  }
  const ConnectionId closed = free_closed_number(world, client, server);
  const bool known = renumber_at_server(world, {client, server, connection, closed});
  const auto is_on_it = [&](const Message& message) {
    return message.server == server && message.connection == connection;
  };
  auto& messages = world.client(client).messages;
  Few<Message, 4> requests;
  for (const Message& old : messages) {
    if (!is_on_it(old)) continue;
    // Nothing gets past a request that was lost.
    if (old.stage == Stage::failure) break;
    if (old.stage != Stage::request) continue;
    requests.push_back({.payload = old.payload,
                        .claim = old.claim,
                        .due = old.due,
                        .server = old.server,
                        .connection = closed,
                        .delayed = old.delayed,
                        .may_vanish = old.may_vanish || may_lose_requests,
                        .number = old.number,
                        .request_number = old.request_number});
  }
  remove_where(messages, is_on_it);
  for (const Message& request : requests) enqueue(world, client, request);
  const Message close{
      .server = static_cast<std::uint8_t>(server), .connection = closed, .stage = Stage::close};
  release_next(world, client, close);
  if (known) enqueue(world, client, close).due = world.after(world.scenario.latency);
}

void close_connections(World& world, int client, ConnectionId connection) {
  for (int server = 0; server < world.server_count(); ++server) {
    close_connection(world, client, connection, server, false);
  }
}

bool can_see_close(const World& world, int client) {
  return !world.state.clients[client].messages.empty() ||
         std::ranges::any_of(world.state.servers, [&](const Server& server) {
           return std::ranges::count(server.known_connections, client, &KnownConnection::client) >
                  0;
         });
}

void renumber_closed_connections(World& world, int client, int server, ConnectionId connection) {
  if (is_in_use(world, client, server, connection)) return;
  auto& messages = world.client(client).messages;
  for (ConnectionId next = connection + 1; is_in_use(world, client, server, next);
       ++connection, ++next) {
    for (Message& message : messages) {
      if (message.server == server && message.connection == next) message.connection = connection;
    }
    renumber_at_server(world, {client, server, next, connection});
  }
  std::ranges::stable_sort(messages, {}, &Message::connection);
}

void break_message(World& world, int client, std::size_t index) {
  Message& message = world.client(client).messages[index];
  if (!message.awaited) return remove_message(world, client, index);
  message = {.request = message.request,
             .claim = message.resends > 0 ? message.claim : Term(),
             .deadline = message.deadline,
             .server = message.server,
             .connection = message.connection,
             .slot = message.slot,
             .stage = Stage::failure,
             .resends = message.resends,
             .awaited = true,
             .request_number = message.request_number};
  if (!world.shortcuts.defers_failure(client, message))
    message.due = time_to_notice(world, message);
}

Instant time_to_notice(World& world, const Message& failure) {
  const Range latency = world.scenario.latency;
  return world.after(failure.deadline == no_instant ? latency : Range{latency.min, sim::forever});
}

void drop_connections(World& world, int server) {
  const auto known = std::exchange(world.server(server).known_connections, {});
  const bool can_matter = world.scenario.deployment.nodes == 1 &&
                          world.shortcuts.keeps(Feature::calls_bound_to_connection);
  for (int client = 0; client < world.client_count(); ++client) {
    Client& owner = world.client(client);
    // A master knows each connection's last write, for WAIT.
    const bool had_state =
        world.setup.replicated || std::ranges::count(known, client, &KnownConnection::client) > 0;
    owner.connection_lost |=
        can_matter && had_state && owner.master == server && owner.started && !owner.tasks.empty();
    for (std::size_t index = owner.messages.size(); index-- > 0;) {
      Message& message = owner.messages[index];
      if (message.server != server) continue;
      if (message.stage == Stage::close || message.is_at_server()) {
        break_message(world, client, index);
      } else if (message.is_travelling()) {
        message.may_vanish = true;
      }
    }
  }
  release_held(world, server);
}

}  // namespace locksim::world

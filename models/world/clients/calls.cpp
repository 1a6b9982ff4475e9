#include "models/world/clients/calls.hpp"

#include <algorithm>

#include "models/world/clients/gathering.hpp"
#include "models/world/clients/tasks.hpp"
#include "models/world/clocks.hpp"
#include "models/world/network/closing.hpp"
#include "models/world/network/connections.hpp"

namespace locksim::world {
namespace {

using Stage = Message::Stage;

constexpr sim::Topic stale_master_topic{"old master"};

Instant deadline_of(World& world, int client, const ActionPattern& call) {
  const Millis timeout = timeout_of(world, client, call);
  if (timeout >= sim::forever || call.gather == Gather::no_wait) return no_instant;
  if (world.shortcuts.omits_timeout(client, call)) return no_instant;
  return world.after(drifted(world, world.process_at(client).clock, timeout));
}

int master_for(World& world, int client, const ActionPattern& call) {
  if (call.is_bound_to_connection()) world.shortcuts.require(Feature::calls_bound_to_connection);
  world.client(client).connection_lost &= call.same_server;
  std::uint8_t& master = world.client(client).master;
  if (master == world.state.globals.master || call.same_server) return master;
  const bool demoted = world.state.servers[master].upstream != nobody;
  if (demoted || world.step->choose(stale_master_topic, 2) == 0)
    master = world.state.globals.master;
  return master;
}

/// The first server, and how many there are.
std::pair<int, int> servers_of(World& world, int client, const ActionPattern& call) {
  const int nodes = world.scenario.deployment.nodes;
  if (call.target == Target::database) return {world.setup.database, 1};
  if (nodes == 1) return {master_for(world, client, call), 1};
  if (call.target == Target::all_nodes) return {0, nodes};
  world.shortcuts.require(Feature::named_nodes);
  return {call.target == Target::one_node ? call.node : 0, 1};
}

void settle(World& world, int client, ConnectionId connection, int slot, Term reply) {
  Task& task = *world.client(client).task(connection);
  if (const auto answer = gather(world, client, task, slot, reply)) give_answer(task, *answer);
}

/// Replaces the connections, and fails the requests that waited on them or has them sent again.
void fail_connections(World& world, int client, ConnectionId connection, std::uint32_t servers,
                      Loss loss) {
  Client& owner = world.client(client);
  Few<Message, 5> failed;
  for (Message& message : owner.messages) {
    if (!message.awaited || message.connection != connection) continue;
    if ((servers >> message.server & 1U) == 0) continue;
    failed.push_back(message);
    world.tell(MessageChanged{MessageChanged::Kind::given_up, client, message, nullptr, loss});
  }
  for (int server = 0; server < world.server_count(); ++server) {
    if ((servers >> server & 1U) == 0) continue;
    close_connection(world, client, connection, server, true);
    if (server != owner.master) continue;
    owner.master = world.state.globals.master;
    owner.connection_lost = false;
  }
  // Until each has been dealt with, the failed requests still count as outstanding.
  for (const Message& message : failed) {
    enqueue(world, client,
            {.payload = message.request,
             .claim = message.claim,
             .server = message.server,
             .connection = connection,
             .slot = message.slot,
             .stage = Stage::unsent,
             .resends = message.resends,
             .awaited = true});
  }
  for (std::size_t index = 0; index < owner.messages.size();) {
    const Message message = owner.messages[index++];
    if (message.stage != Stage::unsent || message.resends > 0) continue;
    remove_message(world, client, index - 1);
    settle(world, client, connection, message.slot, world.constants.timeout);
    index = 0;
  }
}

}  // namespace

Millis timeout_of(const World& world, int client, const ActionPattern& call) {
  return call.timeout.value_or(world.setup.clients[client].group->timeout);
}

void send_call(World& world, int client, Task& task, const ActionPattern& call) {
  const auto [first, count] = servers_of(world, client, call);
  Message message{.deadline = deadline_of(world, client, call), .connection = task.connection};
  message.awaited = call.gather != Gather::no_wait;
  if (message.awaited) {
    message.resends = static_cast<std::uint8_t>(
        call.resends.value_or(world.setup.clients[client].group->resends));
  }
  world.tell(Calling{client, message});
  for (const Pattern& request : call.request_patterns) {
    if (request.shape->has_monotonic_time) world.shortcuts.require(Feature::shared_monotonic_time);
    message.payload =
        with_durations_measured(world, world.process_at(client).clock, world.fill(request, task));
    for (int server = first; server < first + count; ++server) {
      message.server = static_cast<std::uint8_t>(server);
      transmit(world, client, message);
    }
    ++message.slot;
  }
  task.status = message.awaited ? Task::Status::calling : Task::Status::answered;
}

bool has_unsent(const Client& client) {
  return std::ranges::find(client.messages, Stage::unsent, &Message::stage) !=
         client.messages.end();
}

void send_unsent(World& world, int client) {
  Client& owner = world.client(client);
  for (std::optional<Message> previous; has_unsent(owner);) {
    const auto unsent = std::ranges::find(owner.messages, Stage::unsent, &Message::stage);
    Message message = *unsent;
    owner.messages.erase(unsent);
    const ActionPattern& call = world.action_of(*owner.task(message.connection));
    const bool same_call = previous && previous->connection == message.connection;
    message.stage = Stage::request;
    message.deadline = same_call ? previous->deadline : deadline_of(world, client, call);
    if (world.setup.replicated && call.target != Target::database) message.server = owner.master;
    --message.resends;
    transmit(world, client, *(previous = message));
  }
}

void receive(World& world, int client, std::size_t index) {
  Message message = world.state.clients[client].messages[index];
  world.tell(MessageChanged{MessageChanged::Kind::received, client, message});
  remove_message(world, client, index);
  if (message.stage == Stage::push) return deliver_push(world, client, message.payload);
  settle(world, client, message.connection, message.slot, message.payload);
}

void time_out(World& world, int client, std::size_t index) {
  const auto& messages = world.state.clients[client].messages;
  std::uint32_t servers = 0;
  for (const Message& message : messages) {
    if (message.deadline == messages[index].deadline) servers |= 1U << message.server;
  }
  fail_connections(world, client, messages[index].connection, servers, Loss::timed_out);
}

void notice_failure(World& world, int client, std::size_t index) {
  const Message& message = world.state.clients[client].messages[index];
  fail_connections(world, client, message.connection, 1U << message.server, Loss::connection_broke);
}

void abandon_call(World& world, int client, ConnectionId connection) {
  auto& messages = world.client(client).messages;
  for (std::size_t index = messages.size(); index-- > 0;) {
    Message& message = messages[index];
    if (!message.awaited || message.connection != connection) continue;
    message.awaited = false;
    message.deadline = no_instant;
    message.request = {};
    message.resends = message.slot = 0;
    if (!message.is_inbound() && !message.is_at_server()) remove_message(world, client, index);
  }
  // A driver cannot use a connection on which a command is still blocked.
  for (auto blocked = messages.begin(); blocked != messages.end();) {
    const bool stuck = blocked->connection == connection && blocked->is_at_server();
    if (stuck) close_connection(world, client, connection, blocked->server, false);
    blocked = stuck ? messages.begin() : blocked + 1;
  }
}

}  // namespace locksim::world

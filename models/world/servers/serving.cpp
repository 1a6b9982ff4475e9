#include "models/world/servers/serving.hpp"

#include <algorithm>

#include "models/world/fault_budget.hpp"
#include "models/world/machine.hpp"
#include "models/world/network/connections.hpp"
#include "models/world/servers/persistence.hpp"
#include "models/world/servers/replication.hpp"
#include "models/world/servers/service_call.hpp"

namespace locksim::world {
namespace {

using Stage = Message::Stage;

constexpr sim::Topic error_topic{"error-reply", sim::Topic::Kind::fault};
constexpr sim::Topic which_error_topic{"error"};
constexpr std::array<const char*, 3> refusals{"BUSY the server is running a slow script",
                                              "LOADING the server is loading its data",
                                              "OOM the server is out of memory"};

void push(World& world, int server, const KnownConnection& to, Term payload) {
  if (to.connection >= first_closed_connection) return;
  transmit(world, to.client,
           {.payload = payload,
            .server = static_cast<std::uint8_t>(server),
            .connection = to.connection,
            .stage = Stage::push});
}

void unblock(World& world, int server, const KnownConnection& to, Term reply) {
  const auto& messages = world.state.clients[to.client].messages;
  const auto blocked = std::ranges::find_if(messages, [&](const Message& message) {
    return message.server == server && message.connection == to.connection &&
           message.stage == Stage::blocked;
  });
  // Otherwise the client has closed the connection, and the server has yet to hear of it.
  if (blocked != messages.end()) send_reply(world, to.client, blocked - messages.begin(), reply);
}

void store(World& world, const ServiceCall& call, const Served& served) {
  if (served.wrote && call.function != Function::fire_timer) before_write(world, call.server);
  Server& server = world.server(call.server);
  server.data = served.data;
  if (served.new_connection) {
    server.known_connections.push_back(
        {world.token(*served.new_connection), call.client, call.connection});
  }
}

void deliver(World& world, const ServiceCall& call, const Served& served) {
  Server& server = world.server(call.server);
  auto& known = server.known_connections;
  for (const Delivery& delivery : served.deliveries) {
    const auto to = std::ranges::find(known, delivery.connection,
                                      [](const KnownConnection& one) { return one.token.refs[0]; });
    if (to == known.end()) continue;
    (delivery.push ? push : unblock)(world, call.server, KnownConnection(*to), delivery.value);
  }
  if (known.empty()) return;
  remove_where(
      known, [&](const KnownConnection& one) { return !server.data.mentions(one.token.refs[0]); });
}

// A replica drops an expired key by its own clock anyway, unless that clock can differ.
bool joins_stream(const World& world, const ServiceCall& call, const Served& served) {
  return served.wrote && (call.function != Function::fire_timer || world.setup.clock_faults);
}

void spread(World& world, const ServiceCall& call, const Served& served) {
  if (world.setup.replicated && joins_stream(world, call, served)) {
    replicate(world, call.server, call.client, call.connection);
  }
  for (const Checked& check : served.checks) world.tell(check);
}

Served run_request(World& world, const ServiceCall& call, const Message& message) {
  try {
    return call_service(world, call);
  } catch (const std::runtime_error&) {
    if (!message.awaited) throw;
    rethrow_at(world.action_of(*world.client(call.client).task(call.connection)).source);
  }
}

bool refuse(World& world, int client, std::size_t index) {
  Message& message = world.client(client).messages[index];
  const char* error = "CLUSTERDOWN the cluster is down";
  const Fault* fault = nullptr;
  if (!world.state.servers[message.server].stopped_serving) {
    const FaultSet aimed = world.setup.server_faults[message.server];
    fault = offer(world, error_topic, aimed & open_faults(world, FaultKind::error_reply));
    if (fault == nullptr) return false;
    error = refusals.at(world.step->choose(which_error_topic, refusals.size()));
  }
  world.tell(MessageChanged{MessageChanged::Kind::refused, client, message, fault});
  const ServiceCall call{.function = Function::refuse,
                         .server = message.server,
                         .input = message.payload,
                         .client = client,
                         .connection = message.connection};
  const Served served = call_service(world, call);
  store(world, call, served);
  send_reply(world, client, index, world.constant(Value::error(error)));
  deliver(world, call, served);
  return true;
}

// A request on a closed connection may leave state behind, which the close must then clear.
void close_after(World& world, const ServiceCall& call, const Served& served) {
  if (call.connection < first_closed_connection || !served.new_connection) return;
  if (!served.data.mentions(*served.new_connection)) return;
  enqueue(world, call.client,
          {.due = world.now(),
           .server = static_cast<std::uint8_t>(call.server),
           .connection = call.connection,
           .stage = Stage::close});
}

void run_on_timer(World& world, Function function, std::size_t timer, ServerChanged change) {
  const ServiceCall call{function, change.server, {}, static_cast<std::uint32_t>(timer)};
  const Served served = call_service(world, call);
  // The timer was a blocked command's, not a key's.
  if (function == Function::evict && !served.wrote) return world.abandon();
  store(world, call, served);
  change.wrote = joins_stream(world, call, served);
  world.tell(change);
  spread(world, call, served);
  deliver(world, call, served);
}

}  // namespace

void serve_request(World& world, int client, std::size_t index) {
  Message& message = world.client(client).messages[index];
  const bool closing = message.stage == Stage::close;
  if (!closing && refuse(world, client, index)) return;
  if (!closing) world.shortcuts.before_request(message.server);
  const ServiceCall call{.function = closing ? Function::disconnect : Function::serve,
                         .server = message.server,
                         .input = message.payload,
                         .client = client,
                         .connection = message.connection,
                         .claim = message.claim};
  const Served served = run_request(world, call, message);
  store(world, call, served);
  world.tell(RequestRan{client, message, served.reply, served.wrote, served.grant_changes,
                        served.reached});
  spread(world, call, served);

  if (served.reply && !closing) {
    send_reply(world, client, index, *served.reply);
  } else if (closing || message.connection >= first_closed_connection) {
    remove_message(world, client, index);
  } else {
    world.shortcuts.require(Feature::blocking_commands);
    message.stage = Stage::blocked;
    message.payload = {};
    message.late = true;
    message.may_vanish = false;
    if (served.wait) begin_replica_wait(world, client, index, *served.wait);
  }
  close_after(world, call, served);
  deliver(world, call, served);
}

void write_unasked(World& world, int server, Term data) {
  const ServiceCall call{.server = server};
  const Served served{.data = data, .wrote = true};
  store(world, call, served);
  spread(world, call, served);
}

void fire_timer(World& world, int server, std::size_t timer) {
  run_on_timer(world, Function::fire_timer, timer, {ServerChanged::Kind::timer_fired, server});
}

void evict_key(World& world, const Fault& fault, int server, int timer) {
  run_on_timer(world, Function::evict, timer,
               {ServerChanged::Kind::evicted, server, nobody, &fault});
}

}  // namespace locksim::world

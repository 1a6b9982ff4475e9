#include "models/world/servers.hpp"

#include <algorithm>
#include <numeric>

#include "models/errors.hpp"
#include "models/world/calls.hpp"
#include "models/world/persistence.hpp"
#include "models/world/program_call.hpp"
#include "models/world/properties.hpp"
#include "models/world/replication.hpp"
#include "models/world/service_call.hpp"
#include "models/world/tasks.hpp"

namespace locksim::world {
namespace {

using Stage = Exchange::Stage;

constexpr sim::Topic error_topic{"error-reply", sim::Topic::Kind::fault};
constexpr sim::Topic which_error_topic{"error"};
constexpr std::array<const char*, 3> refusals{"BUSY the server is running a slow script",
                                              "LOADING the server is loading its data",
                                              "OOM the server is out of memory"};

void push(World& world, int server, const Link& link, Term message) {
  if (link.lane >= first_closed_lane) return;
  Exchange exchange{.payload = message,
                    .due = world.after(world.scenario.latency),
                    .server = static_cast<std::uint8_t>(server),
                    .lane = link.lane,
                    .stage = Stage::push};
  if (world.recorder) {
    exchange.message = world.recorder->new_message();
    world.recorder->at_server(RecordKind::push, link.client, exchange);
  }
  enqueue(world, link.client, exchange);
}

void unblock(World& world, int server, const Link& link, Term reply) {
  const auto& exchanges = world.state.clients[link.client].exchanges;
  const auto blocked = std::ranges::find_if(exchanges, [&](const Exchange& exchange) {
    return exchange.server == server && exchange.lane == link.lane &&
           exchange.stage == Stage::blocked;
  });
  if (blocked != exchanges.end())
    send_reply(world, link.client, blocked - exchanges.begin(), reply);
}

void store(World& world, const ServiceCall& call, const Served& served) {
  if (served.wrote && call.function != Function::fire_timer) before_write(world, call.server);
  Server& server = world.server(call.server);
  server.data = served.data;
  if (served.new_connection) {
    server.links.push_back({world.token(*served.new_connection), call.client, call.lane});
  }
}

void pass_on(World& world, const ServiceCall& call, const Served& served) {
  Server& server = world.server(call.server);
  for (const Delivery& delivery : served.deliveries) {
    const auto link = std::ranges::find_if(server.links, [&](const Link& other) {
      return other.token.refs[0] == delivery.connection;
    });
    if (link != server.links.end())
      (delivery.push ? push : unblock)(world, call.server, Link(*link), delivery.value);
  }
  if (server.links.empty()) return;
  const auto forgotten = [&](const Link& link) {
    return !server.data.mentions(link.token.refs[0]);
  };
  server.links.erase(std::remove_if(server.links.begin(), server.links.end(), forgotten),
                     server.links.end());
}

void finish(World& world, const ServiceCall& call, const Served& served, Record* record) {
  // A replica drops an expired key by its own clock anyway, unless that clock can differ.
  const bool spreads =
      served.wrote && (call.function != Function::fire_timer || world.setup.clock_faults);
  if (record != nullptr) record->wrote = spreads;
  if (spreads && world.setup.replicated) replicate(world, call.server, call.client, call.lane);
  judge_service(world, call, served);
}

Served run_request(World& world, const ServiceCall& call, const Exchange& exchange) {
  try {
    return call_service(world, call);
  } catch (const std::runtime_error& error) {
    const Task* task = exchange.awaited ? find_task(world.client(call.client), call.lane) : nullptr;
    if (task == nullptr) throw;
    const std::string message = plan_of(world, *task).source + ": " + error.what();
    if (dynamic_cast<const NeedsPlainTime*>(&error) != nullptr) throw NeedsPlainTime(message);
    if (dynamic_cast<const InputError*>(&error) != nullptr) throw InputError(message);
    if (dynamic_cast<const sim::CapReached*>(&error) != nullptr) throw sim::CapReached(message);
    throw;
  }
}

bool refuse(World& world, int client, std::size_t index) {
  const Exchange& exchange = world.state.clients[client].exchanges[index];
  const char* error = "CLUSTERDOWN the cluster is down";
  const Fault* fault = nullptr;
  if (!world.state.servers[exchange.server].fenced) {
    const FaultSet aimed = world.setup.server_faults[exchange.server];
    fault = offer(world, error_topic, aimed & open_faults(world, FaultKind::error_reply));
    if (fault == nullptr) return false;
    error = refusals.at(world.step->choose(which_error_topic, refusals.size()));
  }
  if (world.recorder) {
    Record& record = world.recorder->at_server(RecordKind::refuse, client, exchange);
    if (fault != nullptr) record.fault = fault->name;
  }
  const ServiceCall call{Function::refuse, exchange.server, exchange.payload, 0,
                         client,           exchange.lane};
  const Served served = call_service(world, call);
  store(world, call, served);
  send_reply(world, client, index, world.constant(Value::error(error)));
  pass_on(world, call, served);
  return true;
}

// A request on a closed connection may leave state behind, which the close must then clear.
void close_after(World& world, const ServiceCall& call, const Served& served) {
  if (call.lane < first_closed_lane || !served.new_connection) return;
  if (!served.data.mentions(*served.new_connection)) return;
  enqueue(world, call.client,
          {.due = world.now(),
           .server = static_cast<std::uint8_t>(call.server),
           .lane = call.lane,
           .stage = Stage::close});
}

void run_alone(World& world, const ServiceCall& call, RecordKind kind, const Fault* fault) {
  const Served served = call_service(world, call);
  if (call.function == Function::evict && !served.wrote) return world.abandon();
  store(world, call, served);
  Record* record = world.recorder ? &world.recorder->holdings(kind, call.server) : nullptr;
  if (record != nullptr && fault != nullptr) record->fault = fault->name;
  finish(world, call, served, record);
  pass_on(world, call, served);
}

}  // namespace

void serve_request(World& world, int client, std::size_t index) {
  Exchange& exchange = world.client(client).exchanges[index];
  const bool closing = exchange.stage == Stage::close;
  if (!closing && refuse(world, client, index)) return;
  const ServiceCall call{.function = closing ? Function::disconnect : Function::serve,
                         .server = exchange.server,
                         .input = exchange.payload,
                         .client = client,
                         .lane = exchange.lane,
                         .claim = exchange.claim};
  const Served served = run_request(world, call, exchange);
  store(world, call, served);
  const RecordKind kind = closing ? RecordKind::close : RecordKind::execute;
  finish(world, call, served,
         world.recorder ? &world.recorder->at_server(kind, client, exchange) : nullptr);

  if (served.reply && !closing) {
    send_reply(world, client, index, *served.reply);
  } else if (closing || exchange.lane >= first_closed_lane) {
    remove_exchange(world, client, index);
  } else {
    world.setup.discover(Habit::blocks);
    exchange.stage = Stage::blocked;
    exchange.payload = {};
    exchange.late = true;
    exchange.may_vanish = false;
    if (served.wait) begin_replica_wait(world, client, index, *served.wait);
  }
  close_after(world, call, served);
  pass_on(world, call, served);
}

void fire_timer(World& world, int server, std::size_t timer) {
  run_alone(world, {Function::fire_timer, server, {}, static_cast<std::uint32_t>(timer)},
            RecordKind::expire, nullptr);
}

Ways ways_to_evict(const World& world, const Fault& /*fault*/, int server) {
  Ways timers(world.state.servers[server].data.shape->timers.size());
  std::iota(timers.begin(), timers.end(), 0);
  return timers;
}

void evict_key(World& world, const Fault& fault, int server, int timer) {
  run_alone(world, {Function::evict, server, {}, static_cast<std::uint32_t>(timer)},
            RecordKind::evict, &fault);
}

}  // namespace locksim::world

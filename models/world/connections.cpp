#include "models/world/connections.hpp"

#include <algorithm>

#include "models/world/calls.hpp"
#include "models/world/program_call.hpp"
#include "models/world/tasks.hpp"

namespace locksim::world {
namespace {

using Stage = Exchange::Stage;

bool is_travelling(const Exchange& exchange) {
  return exchange.stage == Stage::request || exchange.stage == Stage::close ||
         exchange.stage == Stage::reply || exchange.stage == Stage::push;
}

Instant time_to_notice(World& world, const Exchange& exchange) {
  const Range latency = world.scenario.latency;
  return world.after(exchange.deadline == no_instant ? latency : Range{latency.min, sim::forever});
}

// See Reductions::folded_replies.
bool can_keep_back(World& world, int client, const Exchange& failure) {
  Client& owner = world.client(client);
  if (!world.setup.options.reductions.folded_replies || failure.resends > 0 ||
      failure.deadline == no_instant || !awaits(owner, failure.lane, Stage::request) ||
      !world.state.servers[failure.server].links.empty()) {
    return false;
  }
  const Plan& plan = plan_of(world, *find_task(owner, failure.lane));
  return plan.target == Target::all_nodes && plan.requests.size() == 1 &&
         plan.gather != Gather::early_majority;
}

bool is_in_use(const World& world, int client, int server, Lane lane) {
  const auto in_flight = [&](const Exchange& other) {
    return other.server == server && other.lane == lane;
  };
  const auto known = [&](const Link& link) { return link.client == client && link.lane == lane; };
  return std::ranges::any_of(world.state.clients[client].exchanges, in_flight) ||
         std::ranges::any_of(world.state.servers[server].links, known);
}

Lane free_lane(const World& world, int client, int server) {
  for (Lane lane = first_closed_lane; lane < UINT8_MAX; ++lane) {
    if (!is_in_use(world, client, server, lane)) return lane;
  }
  throw sim::CapReached("a client's closed connections pile up without end");
}

void forget_writes(World& world, int client, Lane lane, int master) {
  for (int replica = 0; replica < world.server_count(); ++replica) {
    if (world.state.servers[replica].upstream != master) continue;
    for (Write& write : world.server(replica).stream) {
      if (write.client != client || write.lane != lane) continue;
      write.client = nobody;
      write.lane = main_lane;
    }
  }
}

}  // namespace

bool is_behind(const Client& client, std::size_t index) {
  const Exchange& exchange = client.exchanges[index];
  for (std::size_t i = 0; i < index; ++i) {
    const Exchange& older = client.exchanges[i];
    if (!same_connection(older, exchange)) continue;
    if (exchange.stage == Stage::push
            ? older.stage == Stage::push
            : older.stage <= Stage::replica_wait || older.stage == Stage::failure) {
      return exchange.stage != Stage::reply;
    }
  }
  return false;
}

void release_next(World& world, int client, const Exchange& ahead) {
  Client& owner = world.client(client);
  for (std::size_t i = 0; i < owner.exchanges.size(); ++i) {
    Exchange& exchange = owner.exchanges[i];
    if (exchange.due != no_instant || &exchange == &ahead || !same_connection(exchange, ahead))
      continue;
    if (exchange.stage == Stage::reply || !is_travelling(exchange) || is_behind(owner, i)) continue;
    exchange.due = world.now();
    exchange.late |= ahead.late;
  }
}

void release_held(World& world, int server) {
  for (int client = 0; client < world.client_count(); ++client) {
    Client& owner = world.client(client);
    for (std::size_t i = 0; i < owner.exchanges.size(); ++i) {
      Exchange& exchange = owner.exchanges[i];
      if (exchange.server != server || exchange.due != no_instant) continue;

      if (is_travelling(exchange) && !is_behind(owner, i)) exchange.due = world.now();
    }
  }
  for (int replica = 0; replica < world.server_count(); ++replica) {
    const Server& machine = world.state.servers[replica];
    if (machine.stream.empty() || machine.stream[0].due != no_instant) continue;
    if (replica == server || machine.upstream == server)
      world.server(replica).stream[0].due = world.now();
  }
}

void close_connection(World& world, int client, Lane lane, int server, bool may_lose_requests) {
  if (world.setup.replicated) forget_writes(world, client, lane, server);
  const auto is_link = [&](const Link& link) { return link.client == client && link.lane == lane; };
  const auto is_on_it = [&](const Exchange& other) {
    return other.server == server && other.lane == lane;
  };
  const bool known = std::ranges::any_of(world.state.servers[server].links, is_link);
  auto& exchanges = world.client(client).exchanges;
  if (!known && !world.recorder && std::ranges::none_of(exchanges, is_on_it)) return;

  const Lane closed = free_lane(world, client, server);
  if (world.recorder) world.recorder->move_connection(client, server, lane, closed);
  Few<Exchange, 4> requests;
  bool cut_short = false;
  for (const Exchange& old : exchanges) {
    if (!is_on_it(old)) continue;
    world.disturbed |= old.delayed && old.stage != Stage::request;
    // Nothing gets past a request that was lost.
    cut_short |= old.stage == Stage::failure;
    if (old.stage != Stage::request || cut_short) continue;
    requests.push_back({.payload = old.payload,
                        .claim = old.claim,
                        .due = old.due,
                        .server = old.server,
                        .lane = closed,
                        .delayed = old.delayed,
                        .may_vanish = old.may_vanish || may_lose_requests,
                        .message = old.message,
                        .request_message = old.request_message});
  }
  exchanges.erase(std::remove_if(exchanges.begin(), exchanges.end(), is_on_it), exchanges.end());
  for (const Exchange& request : requests) enqueue(world, client, request);
  const Exchange close{
      .server = static_cast<std::uint8_t>(server), .lane = closed, .stage = Stage::close};
  release_next(world, client, close);
  if (!known) return;
  std::ranges::find_if(world.server(server).links, is_link)->lane = closed;
  enqueue(world, client, close).due = world.after(world.scenario.latency);
}

void pack_closed_lanes(World& world, int client, int server, Lane lane) {
  if (is_in_use(world, client, server, lane)) return;
  auto& exchanges = world.client(client).exchanges;
  for (Lane next = lane + 1; is_in_use(world, client, server, next); ++lane, ++next) {
    for (Exchange& exchange : exchanges) {
      if (exchange.server == server && exchange.lane == next) exchange.lane = lane;
    }
    for (Link& link : world.server(server).links) {
      if (link.client == client && link.lane == next) link.lane = lane;
    }
    if (world.recorder) world.recorder->move_connection(client, server, next, lane);
  }
  std::ranges::stable_sort(exchanges, {}, &Exchange::lane);
}

void break_exchange(World& world, int client, std::size_t index) {
  Exchange& exchange = world.client(client).exchanges[index];
  if (!exchange.awaited) return remove_exchange(world, client, index);
  exchange = {.request = exchange.request,
              .claim = exchange.resends > 0 ? exchange.claim : Term(),
              .deadline = exchange.deadline,
              .server = exchange.server,
              .lane = exchange.lane,
              .slot = exchange.slot,
              .stage = Stage::failure,
              .resends = exchange.resends,
              .awaited = true,
              .request_message = exchange.request_message};
  if (!can_keep_back(world, client, exchange)) exchange.due = time_to_notice(world, exchange);
}

void reveal_failures(World& world, int client, Lane lane) {
  Client& owner = world.client(client);
  for (Exchange& exchange : owner.exchanges) {
    if (exchange.lane != lane || exchange.stage != Stage::failure || exchange.due != no_instant)
      continue;
    if (!awaits(owner, lane, Stage::request)) exchange.due = time_to_notice(world, exchange);
  }
}

void drop_connections(World& world, int server) {
  const auto links = std::exchange(world.server(server).links, {});
  const bool waits = world.setup.replicated && world.setup.seen(Habit::waits_for_replicas);
  for (int client = 0; client < world.client_count(); ++client) {
    Client& owner = world.client(client);
    const bool had_state = waits || std::ranges::count(links, client, &Link::client) > 0;
    owner.connection_lost |= had_state && world.scenario.deployment.nodes == 1 &&
                             owner.master == server && owner.started && !owner.tasks.empty();
    auto& exchanges = owner.exchanges;
    for (std::size_t index = exchanges.size(); index-- > 0;) {
      Exchange& exchange = exchanges[index];
      if (exchange.server != server) continue;
      if (exchange.stage == Stage::close || exchange.stage == Stage::blocked ||
          exchange.stage == Stage::replica_wait) {
        break_exchange(world, client, index);
      } else if (is_travelling(exchange)) {
        exchange.may_vanish = true;
      }
    }
  }
  release_held(world, server);
}

}  // namespace locksim::world

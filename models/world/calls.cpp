#include "models/world/calls.hpp"

#include <algorithm>

#include "models/errors.hpp"
#include "models/world/connections.hpp"
#include "models/world/faults.hpp"
#include "models/world/gathering.hpp"
#include "models/world/pauses.hpp"
#include "models/world/program_call.hpp"
#include "models/world/tasks.hpp"

namespace locksim::world {
namespace {

using Stage = Exchange::Stage;

constexpr sim::Topic stale_master_topic{"old master"};
constexpr std::size_t most_exchanges = 200;

Millis timeout_of(const World& world, int client, const Plan& plan) {
  return plan.timeout.value_or(world.setup.clients[client].group->timeout);
}

Instant deadline_of(World& world, int client, const Plan& plan) {
  const Millis timeout = timeout_of(world, client, plan);
  if (timeout >= sim::forever || plan.gather == Gather::no_wait) return no_instant;
  if (!world.setup.seen(Habit::blocks) && outlasts_round_trip(world, client, plan))
    return no_instant;
  const Clock& clock = world.process_at(client).clock;
  if (clock.drift == 0) return world.after({timeout, timeout});
  const double rate = world.scenario.faults[clock.drift - 1].rate;
  const auto error = static_cast<Millis>(static_cast<double>(timeout) * rate + 1e-6);
  return world.after({timeout - error, timeout + error});
}

int master_for(World& world, int client, const Plan& plan) {
  world.client(client).connection_lost &= plan.same_server;
  std::uint8_t& master = world.client(client).master;
  if (master == world.state.globals.master || plan.same_server) return master;
  const bool demoted = world.state.servers[master].upstream != nobody;
  if (demoted || world.step->choose(stale_master_topic, 2) == 0)
    master = world.state.globals.master;
  return master;
}

void transmit(World& world, int client, Exchange exchange) {
  exchange.due = world.after(world.scenario.latency);
  if (exchange.resends > 0) exchange.request = exchange.payload;
  if (world.recorder) {
    exchange.message = exchange.request_message = world.recorder->new_message();
    world.recorder->at_client(RecordKind::send, client, exchange);
  }
  enqueue(world, client, exchange);
}

std::pair<int, int> servers_of(World& world, int client, const Plan& plan) {
  const int nodes = world.scenario.deployment.nodes;
  if (plan.target == Target::database) return {world.setup.database, 1};
  if (nodes == 1) return {master_for(world, client, plan), 1};
  if (plan.target == Target::all_nodes) return {0, nodes};
  world.setup.discover(Habit::picks_nodes);
  return {plan.target == Target::one_node ? plan.node : 0, 1};
}

void settle(World& world, int client, Lane lane, int slot, Term reply) {
  Task& task = *find_task(world.client(client), lane);
  if (const auto answer = gather(world, client, task, slot, reply)) {
    answer_task(world, client, lane, *answer);
  }
}

void refuse_mistake(World& world, int client, const Exchange& exchange, Term reply) {
  const Task* task = find_task(world.client(client), exchange.lane);
  if (!reply.shape->is_mistake || !exchange.awaited) return;
  const Plan& plan = plan_of(world, *task);
  if (plan.gather <= Gather::unordered) return;
  throw InputError(plan.source + ": the server answers \"" + decode(reply.shape->text)["err"].text +
                   "\". Correct the command");
}

/// Replaces the connections, and fails or resends the calls that waited on them.
void fail_connections(World& world, int client, Lane lane, std::uint32_t servers, const char* why) {
  Client& owner = world.client(client);
  Few<Exchange, 5> failed;
  for (const Exchange& exchange : owner.exchanges) {
    if (!exchange.awaited || exchange.lane != lane || (servers >> exchange.server & 1U) == 0)
      continue;
    failed.push_back(exchange);
    if (!world.recorder) continue;
    Record& record = world.recorder->at_client(RecordKind::timeout, client, exchange);
    record = {.at = record.at,
              .kind = record.kind,
              .actor = record.actor,
              .peer = record.peer,
              .task = record.task,
              .text = why,
              .request = exchange.request_message,
              .connection = record.connection,
              .clock_offset = record.clock_offset};
  }
  for (int server = 0; server < world.server_count(); ++server) {
    if ((servers >> server & 1U) == 0) continue;
    close_connection(world, client, lane, server, true);
    if (server != owner.master) continue;
    owner.master = world.state.globals.master;
    owner.connection_lost = false;
  }
  // Until each has been dealt with, the failed requests still count as outstanding.
  for (const Exchange& exchange : failed) {
    enqueue(world, client,
            {.payload = exchange.request,
             .claim = exchange.claim,
             .server = exchange.server,
             .lane = lane,
             .slot = exchange.slot,
             .stage = Stage::unsent,
             .resends = exchange.resends,
             .awaited = true});
  }
  for (std::size_t index = 0; index < owner.exchanges.size();) {
    const Exchange exchange = owner.exchanges[index++];
    if (exchange.stage != Stage::unsent || exchange.resends > 0) continue;
    remove_exchange(world, client, index - 1);
    settle(world, client, lane, exchange.slot, world.constants.timeout);
    index = 0;
  }
  send_unsent(world, client);
}

}  // namespace

bool outlasts_round_trip(const World& world, int client, const Plan& plan) {
  const int drift = world.process_at(client).clock.drift;
  const double rate = drift == 0 ? 0 : world.scenario.faults[drift - 1].rate;
  return static_cast<double>(timeout_of(world, client, plan)) * (1 - rate) >
         2.0 * static_cast<double>(world.scenario.latency.max);
}

bool awaits(const Client& client, Lane lane, std::optional<Stage> stage) {
  return std::ranges::any_of(client.exchanges, [&](const Exchange& exchange) {
    return exchange.awaited && exchange.lane == lane && (!stage || exchange.stage == *stage);
  });
}

Exchange& enqueue(World& world, int client, const Exchange& exchange) {
  auto& exchanges = world.client(client).exchanges;
  if (exchanges.size() == most_exchanges) {
    throw sim::CapReached("a client's messages pile up without end");
  }
  if (exchanges.empty() || exchanges.back().lane <= exchange.lane)
    return exchanges.emplace_back(exchange);
  return *exchanges.insert(std::ranges::upper_bound(exchanges, exchange.lane, {}, &Exchange::lane),
                           exchange);
}

void remove_exchange(World& world, int client, std::size_t index) {
  auto& exchanges = world.client(client).exchanges;
  const Exchange removed = exchanges[index];
  exchanges.erase(exchanges.begin() + static_cast<std::ptrdiff_t>(index));
  world.disturbed |= removed.delayed;
  release_next(world, client, removed);
}

void send_call(World& world, int client, Task& task, const Plan& plan) {
  const Client& owner = world.client(client);
  const auto [first, count] = servers_of(world, client, plan);
  Exchange exchange{.deadline = deadline_of(world, client, plan), .lane = task.lane};
  exchange.awaited = plan.gather != Gather::no_wait;
  if (exchange.awaited) {
    exchange.resends = static_cast<std::uint8_t>(
        plan.resends.value_or(world.setup.clients[client].group->resends));
  }
  if (world.setup.tracks_claims && owner.phase == Phase::acquire) {
    exchange.claim = owner.holds[owner.key].claim;
  }
  for (const Pattern& request : plan.request_patterns) {
    exchange.payload = request.fill(task.continuation.refs, world.arena);
    for (int server = first; server < first + count; ++server) {
      exchange.server = static_cast<std::uint8_t>(server);
      transmit(world, client, exchange);
    }
    ++exchange.slot;
  }
  task.status = exchange.awaited ? Task::Status::calling : Task::Status::answered;
}

void send_unsent(World& world, int client) {
  Client& owner = world.client(client);
  const auto next = [&] {
    return std::ranges::find(owner.exchanges, Stage::unsent, &Exchange::stage);
  };
  if (next() == owner.exchanges.end() || world.process_at(client).resume != no_instant) return;
  if (offer_process_pause(world, client)) return;
  std::optional<Exchange> previous;
  for (auto unsent = next(); unsent != owner.exchanges.end(); unsent = next()) {
    Exchange exchange = *unsent;
    owner.exchanges.erase(unsent);
    const Plan& plan = plan_of(world, *find_task(owner, exchange.lane));
    const bool same_call = previous && previous->lane == exchange.lane;
    exchange.stage = Stage::request;
    exchange.deadline = same_call ? previous->deadline : deadline_of(world, client, plan);
    if (world.setup.replicated && plan.target != Target::database) exchange.server = owner.master;
    --exchange.resends;
    transmit(world, client, *(previous = exchange));
  }
}

void send_reply(World& world, int client, std::size_t index, Term reply) {
  Exchange& exchange = world.client(client).exchanges[index];
  refuse_mistake(world, client, exchange, reply);
  exchange.stage = Stage::reply;
  exchange.payload = reply;
  exchange.due = no_instant;
  exchange.replicas_wanted = 0;
  exchange.wants_aof = exchange.wants_local_aof = exchange.may_vanish = false;
  if (exchange.resends == 0) exchange.claim = {};
  if (world.recorder) {
    exchange.message = world.recorder->new_message();
    world.recorder->at_server(RecordKind::answer, client, exchange);
  }
  if (!exchange.awaited) return remove_exchange(world, client, index);
  release_next(world, client, exchange);
  if (world.setup.options.reductions.folded_replies && fold_reply(world, client, index)) return;
  exchange.due = world.after(world.scenario.latency);
}

void receive_reply(World& world, int client, std::size_t index) {
  const Exchange reply = world.state.clients[client].exchanges[index];
  if (reply.exposed) return world.abandon();
  if (world.recorder) world.recorder->at_client(RecordKind::receive, client, reply);
  remove_exchange(world, client, index);
  if (reply.stage == Stage::push) return deliver_push(world, client, reply.payload);
  settle(world, client, reply.lane, reply.slot, reply.payload);
}

void time_out(World& world, int client, std::size_t index) {
  const auto& exchanges = world.state.clients[client].exchanges;
  std::uint32_t servers = 0;
  for (const Exchange& exchange : exchanges) {
    if (exchange.deadline == exchanges[index].deadline) servers |= 1U << exchange.server;
  }
  fail_connections(world, client, exchanges[index].lane, servers, "timed out");
}

void notice_failure(World& world, int client, std::size_t index) {
  const Exchange& exchange = world.state.clients[client].exchanges[index];
  fail_connections(world, client, exchange.lane, 1U << exchange.server, "connection lost");
}

void abandon_call(World& world, int client, Lane lane) {
  auto& exchanges = world.client(client).exchanges;
  for (std::size_t index = exchanges.size(); index-- > 0;) {
    Exchange& exchange = exchanges[index];
    if (!exchange.awaited || exchange.lane != lane) continue;
    exchange.awaited = false;
    exchange.deadline = no_instant;
    exchange.request = {};
    exchange.resends = exchange.slot = 0;
    if (exchange.stage >= Stage::reply) remove_exchange(world, client, index);
  }
  // A driver cannot use a connection on which a command is still blocked.
  for (auto blocked = exchanges.begin(); blocked != exchanges.end();) {
    const bool stuck = blocked->lane == lane &&
                       (blocked->stage == Stage::blocked || blocked->stage == Stage::replica_wait);
    if (stuck) close_connection(world, client, lane, blocked->server, false);
    blocked = stuck ? exchanges.begin() : blocked + 1;
  }
}

void close_connections(World& world, int client, Lane lane) {
  for (int server = 0; server < world.server_count(); ++server) {
    close_connection(world, client, lane, server, false);
  }
}

}  // namespace locksim::world

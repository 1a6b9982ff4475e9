// Leaves out: the journey of a reply. It is gathered as soon as it is sent, and only the answer to
// the whole call travels, for one latency. Likewise, a client learns that one request of a
// broadcast has failed only once the others have been served.
//
// Sound because a task sees nothing of a call until its last part is over, and that part can come
// as late as any folded one could have. Applies to a reply that is sure to be in time. One that a
// fault could strike is tried both ways: folded, and marked, in which case some fault must strike
// it.

#include "models/reductions/folded_replies.hpp"

#include "models/reductions/reductions.hpp"
#include "models/world/clients/calls.hpp"
#include "models/world/clients/gathering.hpp"
#include "models/world/clients/tasks.hpp"
#include "models/world/clocks.hpp"
#include "models/world/events/events.hpp"
#include "models/world/fault_budget.hpp"
#include "models/world/network/closing.hpp"
#include "models/world/network/connections.hpp"
#include "models/world/servers/failover.hpp"

namespace locksim::world {
namespace {

using Stage = Message::Stage;

constexpr sim::Topic marking_topic{"reply that a fault strikes", sim::Topic::Kind::reduction};

FaultSet threats_to(const World& world, int client, int server) {
  using enum FaultKind;
  const FaultSet at_server = world.setup.server_faults[server];
  return (open_faults(world, node_crash, partition) & at_server) |
         (open_faults(world, message_delay, message_loss) &
          (at_server | world.setup.clients[client].faults));
}

/// A demotion drops the server's connections, and takes no further fault.
bool may_be_demoted_meanwhile(const World& world, int server) {
  if (!world.setup.replicated || server == world.setup.database) return false;
  if (world.state.servers[server].demotion != no_instant) return true;
  const Globals& globals = world.state.globals;
  using enum FaultKind;
  const bool may_be_replaced =
      server != globals.master || globals.failover != no_instant ||
      open_faults(world, manual_failover, node_stall, partition, node_crash) != 0;
  return may_be_replaced && demotion_delay(world).min <= world.scenario.latency.max;
}

bool is_left_for_fault(World& world, int client, const Message& reply) {
  if (threats_to(world, client, reply.server) == 0) return false;
  std::uint32_t other_servers = 0;
  for (const Client& other : world.state.clients) {
    for (const Message& message : other.messages) {
      if (message.marked && message.server != reply.server) other_servers |= 1U << message.server;
    }
  }
  // One strike can serve all the marked replies of one server, and those of no other.
  using enum FaultKind;
  const FaultSet all = open_faults(world, node_crash, partition, message_delay, message_loss);
  return std::popcount(other_servers) < strikes_left(world, all) &&
         world.step->choose(marking_topic, 2) == 1;
}

bool is_deferred_failure(const Message& message) {
  return message.stage == Stage::failure && message.due == no_instant;
}

/// Whether the reply either completes its call, or is followed by something that can come as late.
bool can_stand_aside(const World& world, const Client& client, const Message& reply,
                     Gather gather) {
  int others = 0;
  int requests = 0;
  int deferred = 0;
  for (const Message& other : client.messages) {
    if (!other.awaited || other.connection != reply.connection || &other == &reply) continue;
    ++others;
    requests += other.stage == Stage::request ? 1 : 0;
    deferred += is_deferred_failure(other) ? 1 : 0;
  }
  // The k-th vote to arrive comes one latency after the k-th was cast, if none is under way apart.
  if (gather == Gather::early_majority) {
    return requests == others && (reply.resends == 0 || !world.setup.can_hang);
  }
  return others == 0 || requests + deferred > 0;
}

bool fold_reply(World& world, int client, std::size_t index) {
  Client& owner = world.client(client);
  Message& reply = owner.messages[index];
  Task& task = *owner.task(reply.connection);
  const ActionPattern& call = world.action_of(task);
  const bool in_time =
      reply.deadline == no_instant || (!reply.late && outlasts_round_trip(world, client, call));
  if (!in_time || world.state.servers[reply.server].heal != no_instant) return false;
  if (may_be_demoted_meanwhile(world, reply.server)) return false;
  if (call.gather == Gather::one && threats_to(world, client, reply.server) != 0) return false;
  if (!can_stand_aside(world, owner, reply, call.gather)) return false;
  reply.marked = is_left_for_fault(world, client, reply);
  if (reply.marked) return false;

  sim::Step& step = *world.step;
  std::optional<sim::EventName> name;
  if (step.writes_schedule())
    name = event_name(world, event_key(EventKind::arrival, client, index));
  const Message folded = reply;
  remove_message(world, client, index);
  const std::optional<Term> answer = gather(world, client, task, folded.slot, folded.payload);
  const Range latency = world.scenario.latency;
  const Instant due = answer ? world.after(latency) : no_instant;
  if (name) step.stands_for(answer ? due : world.after({latency.min, latency.min}), *name);
  if (answer) give_answer_later(world, client, task, *answer, due);
  return true;
}

void follow_marked_reply(World& world, const MessageChanged& change) {
  using enum MessageChanged::Kind;
  if (change.kind == held || change.kind == delayed) change.message.marked = false;
  if (change.kind == received && change.message.marked) world.abandon();
}

bool can_defer(World& world, int client, const Message& failure) {
  const Client& owner = world.state.clients[client];
  if (failure.resends > 0 || failure.deadline == no_instant ||
      !awaits(owner, failure.connection, Stage::request) ||
      !world.state.servers[failure.server].known_connections.empty()) {
    return false;
  }
  const ActionPattern& call = world.action_of(*owner.task(failure.connection));
  return call.target == Target::all_nodes && call.requests.size() == 1 &&
         call.gather != Gather::early_majority;
}

void reveal_failures(World& world, const ArrivalEnded& arrival) {
  Client& owner = world.client(arrival.client);
  for (Message& message : owner.messages) {
    if (message.connection == arrival.connection && is_deferred_failure(message) &&
        !awaits(owner, arrival.connection, Stage::request)) {
      message.due = time_to_notice(world, message);
    }
  }
}

}  // namespace

bool outlasts_round_trip(const World& world, int client, const ActionPattern& call) {
  const Millis timeout = std::min(timeout_of(world, client, call), sim::longest_timer);
  return drifted(world, world.process_at(client).clock, timeout).min >
         2 * world.scenario.latency.max;
}

void fold_replies(const ReducedWorld& reduced) {
  World& world = reduced.world;
  world.shortcuts.takes_reply = std::bind_front(fold_reply, std::ref(world));
  if (!world.setup.can_hang) return;
  world.shortcuts.defers_failure = std::bind_front(can_defer, std::ref(world));
  world.observe<MessageChanged>(std::bind_front(follow_marked_reply, std::ref(world)));
  world.observe<ArrivalEnded>(std::bind_front(reveal_failures, std::ref(world)));
}

}  // namespace locksim::world

#include "models/world/gathering.hpp"

#include <algorithm>

#include "models/world/calls.hpp"
#include "models/world/faults.hpp"
#include "models/world/program_call.hpp"
#include "models/world/tasks.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic exposure_topic{"exposed reply", sim::Topic::Kind::reduction};

FaultSet threats_to(const World& world, int client, int server) {
  using enum FaultKind;
  const FaultSet at_server = world.setup.server_faults[server];
  return (open_faults(world, node_crash, partition) & at_server) |
         (open_faults(world, message_delay, message_loss) &
          (at_server | world.setup.clients[client].faults));
}

// A reply that a fault could strike is folded too, in the runs in which none does. In the others it
// is exposed, and a fault must strike it.
bool expose(World& world, int client, const Exchange& reply) {
  if (threats_to(world, client, reply.server) == 0) return false;
  std::uint32_t other_servers = 0;
  for (const Client& other : world.state.clients) {
    for (const Exchange& exchange : other.exchanges) {
      if (exchange.exposed && exchange.server != reply.server)
        other_servers |= 1U << exchange.server;
    }
  }
  using enum FaultKind;
  const FaultSet all = open_faults(world, node_crash, partition, message_delay, message_loss);
  return std::popcount(other_servers) < strikes_left(world, all) &&
         world.step->choose(exposure_topic, 2) == 1;
}

/// Whether the reply either completes its call, or is followed by something that can come as late.
bool can_stand_aside(const World& world, const Client& client, const Exchange& reply,
                     Gather gather) {
  int others = 0;
  int requests = 0;
  int kept_back = 0;
  for (const Exchange& other : client.exchanges) {
    if (!other.awaited || other.lane != reply.lane || &other == &reply) continue;
    ++others;
    requests += other.stage == Exchange::Stage::request ? 1 : 0;
    kept_back += other.stage == Exchange::Stage::failure && other.due == no_instant ? 1 : 0;
  }
  // The k-th vote to arrive comes one latency after the k-th was cast, if none is under way apart.
  if (gather == Gather::early_majority)
    return requests == others && (reply.resends == 0 || !world.setup.can_hang);
  return others == 0 || requests + kept_back > 0;
}

}  // namespace

std::optional<Term> gather(World& world, int client, Task& task, int slot, Term reply) {
  const Plan& plan = plan_of(world, task);
  const bool last = !awaits(world.state.clients[client], task.lane);
  if (plan.gather == Gather::one) return reply;
  if (plan.gather == Gather::in_order || plan.gather == Gather::unordered) {
    const bool ordered = plan.gather == Gather::in_order;
    task.answer =
        gather_reply(world, task.answer, reply, ordered ? std::optional(slot) : std::nullopt);
    return last ? std::optional(task.answer) : std::nullopt;
  }
  if (plan.gather == Gather::discard) return last ? std::optional(Term()) : std::nullopt;

  // Only what can still change the answer is counted, so that more states are equal.
  const int nodes = world.scenario.deployment.nodes;
  const int majority = nodes / 2 + 1;
  if (reply.shape->is_yes && task.yes < majority) ++task.yes;
  const bool won = task.yes == majority;
  const auto outstanding = std::ranges::count_if(
      world.state.clients[client].exchanges,
      [&](const Exchange& exchange) { return exchange.awaited && exchange.lane == task.lane; });
  const bool lost = task.yes + outstanding < majority;
  if (lost) task.yes = 0;
  if (!last && !(plan.gather == Gather::early_majority && (won || lost))) return std::nullopt;
  abandon_call(world, client, task.lane);
  return won ? world.constants.yes : world.constants.no;
}

bool fold_reply(World& world, int client, std::size_t index) {
  Client& owner = world.client(client);
  Exchange& reply = owner.exchanges[index];
  Task& task = *find_task(owner, reply.lane);
  const Plan& plan = plan_of(world, task);
  const bool in_time =
      reply.deadline == no_instant || (!reply.late && outlasts_round_trip(world, client, plan));
  if (!in_time || world.state.servers[reply.server].heal != no_instant) return false;
  if (plan.gather == Gather::one && threats_to(world, client, reply.server) != 0) return false;
  if (!can_stand_aside(world, owner, reply, plan.gather)) return false;
  reply.exposed = expose(world, client, reply);
  if (reply.exposed) return false;

  sim::Step& step = *world.step;
  const std::string name =
      step.unfolding() ? event_name(world, event_key(EventKind::arrival, client, index)) : "";
  const Exchange folded = reply;
  remove_exchange(world, client, index);
  const std::optional<Term> answer = gather(world, client, task, folded.slot, folded.payload);
  const Range latency = world.scenario.latency;
  const Instant due = answer ? world.after(latency) : no_instant;
  if (step.unfolding())
    step.stands_for(answer ? due : world.after({latency.min, latency.min}), name);
  if (answer) answer_task_at(world, client, folded.lane, *answer, due);
  return true;
}

}  // namespace locksim::world

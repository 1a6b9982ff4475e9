#include "models/world/clients/gathering.hpp"

#include <algorithm>

#include "models/world/clients/calls.hpp"
#include "models/world/clocks.hpp"
#include "models/world/machine.hpp"

namespace locksim::world {
namespace {

struct Gathered : Output {
  Pattern replies;
};

/// `replies` with one more, in its slot or, without one, in an order that hides where it came from.
Term with_reply(World& world, Term replies, Term reply, std::optional<int> slot) {
  const Clock no_clock;
  MachineAnswerer answerer(world, no_clock, nobody, nobody);
  const auto add = [&] {
    std::vector<Value> items = world.evaluation.input(0).items;
    Value item = world.evaluation.input(1);
    if (slot) {
      items.resize(std::max<std::size_t>(items.size(), *slot + 1));
      items[*slot] = std::move(item);
    } else {
      const auto order = [](const Value& value) { return masked(encode(value)); };
      const auto place = std::ranges::upper_bound(items, order(item), {}, order);
      items.insert(place, std::move(item));
    }
    auto gathered = std::make_unique<Gathered>();
    gathered->replies = world.shapes.intern(Value::of_items(std::move(items)));
    return gathered;
  };
  const Gathered& gathered =
      world.evaluate(Function::gather, slot ? *slot + 1 : 0, {replies, reply}, answerer, add);
  return gathered.replies.fill(world.evaluation.atoms(), world.arena);
}

bool is_yes(World& world, Term reply) {
  if (!reply.shape->number || reply.shape->slots == 0) return reply.shape->is_yes;
  const Sum number = number_in(reply);
  return !judge_at_most_zero(world, {}, number) || !judge_at_most_zero(world, {}, number * -1);
}

std::optional<Term> count_vote(World& world, int client, Task& task, Term reply, int outstanding) {
  if (is_yes(world, reply)) ++task.yes;
  const bool won = task.yes >= majority_of(world);
  const bool lost = task.yes + outstanding < majority_of(world);
  const bool early = world.action_of(task).gather == Gather::early_majority;
  if (outstanding > 0 && !(early && (won || lost))) {
    world.tell(VoteCounted{task, outstanding});
    return std::nullopt;
  }
  abandon_call(world, client, task.connection);
  return won ? world.constants.yes : world.constants.no;
}

}  // namespace

std::optional<Term> gather(World& world, int client, Task& task, int slot, Term reply) {
  const auto outstanding = static_cast<int>(
      std::ranges::count_if(world.state.clients[client].messages, [&](const Message& message) {
        return message.awaited && message.connection == task.connection;
      }));
  switch (world.action_of(task).gather) {
    case Gather::one:
      return reply;
    case Gather::majority:
    case Gather::early_majority:
      return count_vote(world, client, task, reply, outstanding);
    case Gather::in_order:
      task.answer = with_reply(world, task.answer, reply, slot);
      break;
    case Gather::unordered:
      task.answer = with_reply(world, task.answer, reply, std::nullopt);
      break;
    case Gather::discard:
    case Gather::no_wait:
      break;
  }
  return outstanding == 0 ? std::optional(task.answer) : std::nullopt;
}

}  // namespace locksim::world

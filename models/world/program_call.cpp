#include "models/world/program_call.hpp"

#include <algorithm>

#include "models/world/functions.hpp"
#include "models/world/inquiry.hpp"

namespace locksim::world {
namespace {

struct Advanced : Conclusion {
  Pattern continuation;
  Pattern client;
  Pattern process;
  Pattern ledger;
};

struct Gathered : Conclusion {
  Pattern replies;
};

const Conclusion& run_program(World& world) {
  Memo& memo = world.memo;
  Value continuation = memo.input(0);
  Memories memories{memo.input(2), memo.input(3), memo.input(4)};
  Asking<Oracle> oracle(memo);
  world.program->advance(continuation, memo.input(1), memories, oracle);
  auto advanced = std::make_unique<Advanced>();
  advanced->continuation = world.shapes.intern(continuation);
  advanced->client = world.shapes.intern(memories.client);
  advanced->process = world.shapes.intern(memories.process);
  advanced->ledger = world.shapes.intern(memories.ledger);
  return memo.conclude(std::move(advanced));
}

const Plan& make_plan(World& world, const Shape& continuation) {
  auto plan = std::make_unique<Plan>();
  static_cast<Action&>(*plan) = world.program->action_of(decode(continuation.text));
  for (const Value& request : plan->requests) {
    plan->request_patterns.push_back(world.shapes.intern(request));
  }
  plan->value_pattern = world.shapes.intern(plan->value);
  plan->lease_pattern = world.shapes.intern(plan->value["lease"]);
  if (world.plans.size() <= continuation.id) world.plans.resize(2 * std::size_t{continuation.id});
  return *(world.plans[continuation.id] = std::move(plan));
}

}  // namespace

void advance(World& world, int client, Task& task) {
  Client& owner = world.client(client);
  Process& process = world.process_of(client);
  Term& ledger = world.state.globals.ledger;
  MachineAnswerer answerer(world, process.clock, client, nobody);
  const Conclusion* known = world.memo.recall(
      function_id(Function::advance),
      {task.continuation, task.answer, owner.memory, process.shared, ledger}, answerer);
  const auto& advanced =
      static_cast<const Advanced&>(known != nullptr ? *known : run_program(world));
  const Ref* atoms = world.memo.atoms();
  task.continuation = advanced.continuation.fill(atoms, world.arena);
  owner.memory = advanced.client.fill(atoms, world.arena);
  process.shared = advanced.process.fill(atoms, world.arena);
  ledger = advanced.ledger.fill(atoms, world.arena);
  task.answer = {};
  task.status = Task::Status::poised;
}

const Plan& plan_of(World& world, const Task& task) {
  const Shape& shape = *task.continuation.shape;
  const bool known = shape.id < world.plans.size() && world.plans[shape.id];
  return known ? *world.plans[shape.id] : make_plan(world, shape);
}

Term gather_reply(World& world, Term replies, Term reply, std::optional<int> slot) {
  const Clock no_clock;
  MachineAnswerer answerer(world, no_clock, nobody, nobody);
  const Conclusion* known = world.memo.recall(function_id(Function::gather, slot ? *slot + 1 : 0),
                                              {replies, reply}, answerer);
  if (known == nullptr) {
    std::vector<Value> items = world.memo.input(0).items;
    Value item = world.memo.input(1);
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
    known = &world.memo.conclude(std::move(gathered));
  }
  return static_cast<const Gathered*>(known)->replies.fill(world.memo.atoms(), world.arena);
}

}  // namespace locksim::world

#include "models/world/clients/program_call.hpp"

#include "models/world/machine.hpp"

namespace locksim::world {

const CodeOutput& evaluate_code(World& world, int client, const Task& task, Answerer& answerer) {
  const auto run = [&] {
    Evaluation& evaluation = world.evaluation;
    Value continuation = evaluation.input(0);
    Memories memories{evaluation.input(2), evaluation.input(3), evaluation.input(4)};
    Querying<Oracle> oracle(evaluation);
    world.program->advance(continuation, evaluation.input(1), memories, oracle);
    auto output = std::make_unique<CodeOutput>();
    output->continuation = world.shapes.intern(continuation);
    output->client = world.shapes.intern(memories.client);
    output->process = world.shapes.intern(memories.process);
    output->ledger = world.shapes.intern(memories.ledger);
    output->footprint = std::move(memories.footprint);
    return output;
  };
  return world.evaluate(Function::advance, 0,
                        {task.continuation, task.answer, world.state.clients[client].memory,
                         world.process_at(client).shared, world.state.globals.ledger},
                        answerer, run);
}

void run_code(World& world, int client, Task& task) {
  Process& process = world.process_of(client);
  MachineAnswerer answerer(world, process.clock, client, nobody);
  const CodeOutput& output = evaluate_code(world, client, task, answerer);
  if (output.ledger.shape->has_monotonic_time) {
    world.shortcuts.require(Feature::shared_monotonic_time);
  }
  const Ref* atoms = world.evaluation.atoms();
  const Term before =
      std::exchange(task.continuation, output.continuation.fill(atoms, world.arena));
  world.client(client).memory = output.client.fill(atoms, world.arena);
  process.shared = output.process.fill(atoms, world.arena);
  world.state.globals.ledger = output.ledger.fill(atoms, world.arena);
  task.answer = {};
  task.status = Task::Status::poised;
  world.tell(CodeRan{task, before});
  for (const std::string& property : output.footprint.checks_passed) {
    world.tell(Checked{client, property});
  }
}

}  // namespace locksim::world

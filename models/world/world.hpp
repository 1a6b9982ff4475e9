#pragma once

#include <memory>

#include "models/program/program.hpp"
#include "models/redis/redis.hpp"
#include "models/world/observations.hpp"
#include "models/world/setup.hpp"
#include "models/world/shortcuts.hpp"
#include "models/world/terms/evaluation.hpp"
#include "sim/model.hpp"

namespace locksim::world {

/// Values that the world itself makes.
struct Constants {
  Term yes;
  Term no;
  Term timeout;
  Term interrupted;
  const Shape* token = nullptr;
  const Shape* origin = nullptr;
  const Shape* monotonic_time = nullptr;
  const Shape* monotonic_time_from_origin = nullptr;
  std::vector<Term> entries;  ///< The first continuation of each group.
};

/// A state, and what the rules below this folder need in order to change it. Serves one thread.
class World {
 public:
  /// Both must outlive the world.
  World(const Setup& fixed, ShapeTable& shape_table);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  const Setup& setup;
  const Scenario& scenario;
  ShapeTable& shapes;
  std::unique_ptr<Program> program;
  std::unique_ptr<Redis> redis;
  sim::Arena arena;  ///< The atoms of the state's terms.
  Constants constants;
  Shortcuts shortcuts;
  std::unique_ptr<OutputCache> cache = std::make_unique<OutputCache>();
  Evaluation evaluation;

  /// Read it freely; change clients, processes and servers only through the functions below.
  State state;
  sim::Step* step = nullptr;
  sim::Outcome outcome = sim::Outcome::going_on;

  Client& client(int index) { return touch(index), state.clients[index]; }
  Server& server(int index) { return touch(client_count() + index), state.servers[index]; }
  Process& process_of(int client) {
    Process& process = state.processes[state.clients[client].process];
    return touch(process.clients[0]), process;
  }
  [[nodiscard]] const Process& process_at(int client) const {
    return state.processes[state.clients[client].process];
  }
  [[nodiscard]] int client_count() const { return client_count_; }
  [[nodiscard]] int server_count() const { return static_cast<int>(state.servers.size()); }
  /// Whether the client's process has no task but one.
  [[nodiscard]] bool runs_alone(int client) const {
    return setup.clients[client].alone && state.clients[client].tasks.size() == 1;
  }

  /// Actors are numbered: the clients, the servers, and this one for all that is global.
  [[nodiscard]] int global_actor() const { return client_count() + server_count(); }
  void touch(int actor) {
    if (std::exchange(is_touched_[actor], 1) == 0) touched_.push_back(actor);
  }
  std::span<const int> take_touched();

  /// Which of the scenario's actors is at each place of the state.
  std::vector<int> client_identity;
  std::vector<int> server_identity;
  [[nodiscard]] std::string client_name(int index) const;
  [[nodiscard]] std::string server_name(int index) const;

  Instant now() { return step->now(); }
  Instant after(Range delay) { return step->after(step->now(), delay); }
  [[nodiscard]] bool running() const { return outcome == sim::Outcome::going_on; }
  /// Ends a run that could show nothing new.
  void abandon() {
    if (running()) outcome = sim::Outcome::over;
  }

  template <class Observation>
  void observe(std::function<void(const Observation&)> observer) {
    observers_.add(std::move(observer));
  }
  template <class Observation>
  void tell(const Observation& observation) const {
    observers_.tell(observation);
  }

  /// The output of a function, which `run` works out from `evaluation` unless the cache has it.
  /// It lasts until the next.
  template <class Run>
  const auto& evaluate(Function function, std::uint32_t variant, std::initializer_list<Term> inputs,
                       Answerer& answerer, const Run& run) {
    evaluation.begin(function, variant, inputs, answerer);
    const Output* output = cache->recall(evaluation);
    if (output == nullptr) output = &cache->remember(evaluation, run());
    return static_cast<const typename decltype(run())::element_type&>(*output);
  }

  /// The action that the task is about to take, or is taking.
  const ActionPattern& action_of(const Task& task) {
    const Shape& shape = *task.continuation.shape;
    return shape.id < actions_.size() && actions_[shape.id] ? *actions_[shape.id]
                                                            : add_action(shape);
  }
  /// One of that action's patterns, filled in.
  Term fill(const Pattern& pattern, const Task& task) {
    return pattern.fill(task.continuation.refs, arena);
  }
  [[nodiscard]] std::size_t cache_bytes() const;

  /// For a value without atoms.
  Term constant(const Value& value) { return {shapes.intern(value).shape, nullptr}; }
  Term number(const Sum& sum);
  Ref fresh_token(int client, int server);
  Term token(Ref ref) { return {constants.token, arena.make(ref)}; }

 private:
  const ActionPattern& add_action(const Shape& continuation);

  AllObservers observers_;
  std::vector<std::unique_ptr<ActionPattern>> actions_;  ///< By the id of a continuation's shape.
  int client_count_ = 0;
  std::vector<int> touched_;
  std::vector<int> taken_;
  std::vector<int> is_touched_;
};

}  // namespace locksim::world

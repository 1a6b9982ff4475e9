#pragma once

#include <memory>

#include "models/program/program.hpp"
#include "models/redis/redis.hpp"
#include "models/world/memo.hpp"
#include "models/world/recorder.hpp"
#include "models/world/setup.hpp"
#include "models/world/state.hpp"

namespace locksim::world {

/// An Action, with its values as patterns over the atoms of its continuation.
struct Plan : Action {
  std::vector<Pattern> request_patterns;
  Pattern value_pattern;
  Pattern lease_pattern;
};

/// Values that the world itself makes.
struct Constants {
  Term yes;
  Term no;
  Term timeout;
  Term interrupted;
  const Shape* token = nullptr;
  const Shape* monotonic_time = nullptr;
  std::vector<Term> entries;  ///< The first continuation of each group.
};

/// A state, and what the rules in this folder need in order to change it. Serves one thread.
class World {
 public:
  World(std::shared_ptr<Setup> shared_setup, std::shared_ptr<ShapeTable> shared_shapes);

  Setup& setup;
  const Scenario& scenario;
  ShapeTable& shapes;
  std::unique_ptr<Program> program;
  std::unique_ptr<Redis> redis;
  Memo memo;
  sim::Arena arena;  ///< The atoms of the state's terms.
  Constants constants;
  std::vector<std::unique_ptr<Plan>> plans;  ///< By the id of a continuation's shape.
  std::unique_ptr<Recorder> recorder;        ///< Only while a trace is being made.

  /// Read it freely; change clients, processes and servers only through the functions below.
  State state;
  sim::Step* step = nullptr;
  sim::Outcome outcome = sim::Outcome::going_on;
  bool disturbed = false;  ///< Something has happened in this step that availability waits out.
  std::uint64_t coverage = 0;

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

  /// Actors are numbered: the clients, the servers, and one for all that is global.
  void touch(int actor) {
    if (std::exchange(is_touched_[actor], 1) == 0) touched_.push_back(actor);
  }
  std::span<const int> take_touched();

  // Symmetry moves actors about; these say who is at each place.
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

  /// For a value without atoms.
  Term constant(const Value& value) { return {shapes.intern(value).shape, nullptr}; }
  Term number(const Sum& sum);
  Ref fresh_token() { return {Ref::token, state.globals.next_token++}; }
  Term token(Ref ref) { return {constants.token, arena.make(ref)}; }

 private:
  std::shared_ptr<Setup> setup_owner_;
  std::shared_ptr<ShapeTable> shapes_owner_;
  int client_count_ = 0;
  std::vector<int> touched_;
  std::vector<int> taken_;
  std::vector<int> is_touched_;
};

}  // namespace locksim::world

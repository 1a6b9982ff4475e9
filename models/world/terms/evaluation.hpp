#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>

#include "models/world/terms/term.hpp"

// Lua code and server commands are pure functions of their inputs and of the answers to their
// queries. They see each atom as its position in one list, which grows as they make new ones.

namespace locksim::world {

enum class Function : std::uint8_t {
  advance,
  gather,
  serve,
  refuse,
  fire_timer,
  disconnect,
  evict,
  snapshot,
  restore,
  move_timers,
};

struct Query {
  enum class Kind : std::uint8_t {
    // Answered with a number.
    at_most_zero,
    choose,
    choose_order,
    wall_clock,
    expiry_date,
    writable,
    connected_replicas,
    acknowledged_replicas,
    // Answered with a new atom.
    now,
    token,
    remainder,
    timer,
    measured_deadline,
  };
  Kind kind = Kind::now;
  Sum sum;  ///< Its variables are positions in the list of atoms.
  Millis number = 0;
};

/// The world's side of an evaluation. `sum` is the query's, in the run's own variables.
class Answerer {
 public:
  virtual ~Answerer() = default;
  virtual int answer(const Query& query, const Sum& sum) = 0;
  virtual Ref make(const Query& query, const Sum& sum) = 0;
};

/// What a function gave, as patterns over the list of atoms.
struct Output {
  virtual ~Output() = default;
};

/// One call of a function.
class Evaluation {
 public:
  /// `variant` is whatever else, besides its inputs and answers, the function depends on.
  void begin(Function function, std::uint32_t variant, std::initializer_list<Term> inputs,
             Answerer& answerer);

  // For a cache.

  /// The function, each input's shape, and which of their slots hold the same atom.
  [[nodiscard]] std::span<const std::uint32_t> key() const { return key_; }
  /// Puts a query to the world. Returns the answer, or the position of the new atom.
  int answer(const Query& query);
  [[nodiscard]] const std::vector<int>& answers() const { return answers_; }
  /// The last queries, which the function asked after those that the cache had put.
  [[nodiscard]] const std::vector<Query>& new_queries() const { return new_queries_; }

  // For the function.

  [[nodiscard]] Value input(std::size_t index) const;
  int ask(Query query);

  [[nodiscard]] const Ref* atoms() const { return atoms_.data(); }

 private:
  std::vector<std::uint32_t> key_;
  std::vector<Ref> atoms_;
  std::span<const Term> inputs_;
  Answerer* answerer_ = nullptr;
  std::vector<int> answers_;
  std::size_t answers_given_ = 0;
  std::vector<Query> new_queries_;
};

/// Where outputs are kept. This one keeps only the last, so every function runs every time.
class OutputCache {
 public:
  virtual ~OutputCache() = default;
  /// The output of an earlier evaluation with the same key and answers.
  virtual const Output* recall(Evaluation& /*evaluation*/) { return nullptr; }
  /// Follows a `recall` that found nothing, once the function has run.
  virtual const Output& remember(const Evaluation& /*evaluation*/, std::unique_ptr<Output> output) {
    return *(last_ = std::move(output));
  }
  [[nodiscard]] virtual std::size_t bytes() const { return 0; }

 private:
  std::unique_ptr<Output> last_;
};

}  // namespace locksim::world

#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>

#include "models/world/term.hpp"
#include "sim/state_table.hpp"

// Lua steps and server commands are pure functions of their inputs and of the answers to their
// questions. So each runs once for a given set of shapes, and leaves a decision tree behind.

namespace locksim::world {

struct Question {
  enum class Kind : std::uint8_t {
    // Answered with a number.
    at_most_zero,
    choose,
    wall_clock,
    writable,
    connected_replicas,
    acknowledged_replicas,
    // Answered with a new atom.
    now,
    token,
    remainder,
    timer,
  };
  Kind kind = Kind::now;
  Sum sum;  ///< Its variables are positions in the list of atoms.
  Millis number = 0;

  [[nodiscard]] bool makes_atom() const { return kind >= Kind::now; }
};

class Answerer {
 public:
  virtual ~Answerer() = default;
  virtual int answer(const Question& question, const Sum& sum) = 0;
  virtual Ref make(const Question& question, const Sum& sum) = 0;
};

/// What a function gave, with patterns over the atoms of its inputs and answers.
struct Conclusion {
  virtual ~Conclusion() = default;
};

class Memo {
 public:
  /// The conclusion of an earlier call with the same shapes and answers. Without one, the caller
  /// must run the function, taking its inputs and answers from here, and `conclude`.
  const Conclusion* recall(std::uint32_t function, std::initializer_list<Term> inputs,
                           Answerer& answerer);
  [[nodiscard]] Value input(std::size_t index) const;
  /// The answer, or the number of the new atom.
  int ask(Question question);
  const Conclusion& conclude(std::unique_ptr<Conclusion> conclusion);

  /// The atoms of the last call.
  [[nodiscard]] const Ref* atoms() const { return atoms_.data(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Forgets every call, and with them their conclusions.
  void clear();

 private:
  struct Node {
    std::optional<Question> question;
    boost::container::small_vector<std::pair<int, Node*>, 2> next;
    std::unique_ptr<Conclusion> conclusion;
  };
  struct Root {
    sim::StateKey key;
    Node* node = nullptr;
  };

  Node& new_node();
  int follow();

  sim::StateTable<Root> roots_;
  std::deque<Node> nodes_;
  sim::Arena arena_;
  std::size_t bytes_ = 0;

  std::vector<std::uint32_t> key_;
  std::vector<Ref> atoms_;
  boost::container::small_vector<Term, 6> inputs_;
  Answerer* answerer_ = nullptr;
  Node* node_ = nullptr;
  std::vector<int> answers_;
  std::size_t answers_repeated_ = 0;
};

}  // namespace locksim::world

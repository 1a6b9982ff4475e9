#pragma once

#include "models/world/world.hpp"

// The two ends of a question: the Oracle that a program or a service asks on a cache miss, and the
// Answerer that the world gives on every call.

namespace locksim::world {

/// Passes the questions of an Oracle, or of an interface derived from it, to a Memo.
template <class Interface>
class Asking : public Interface {
 public:
  explicit Asking(Memo& memo) : memo_(memo) {}

  bool at_most_zero(const Sum& sum) override { return ask(Question::Kind::at_most_zero, sum) != 0; }
  int choose(int options) override { return ask(Question::Kind::choose, {}, options); }
  std::string fresh_token() override {
    return mark({AtomKind::token, atom(Question::Kind::token)});
  }
  Sum remainder(const Sum& sum, Millis modulus) override {
    return Sum::of_quantity(sim::Summand::Kind::remainder,
                            atom(Question::Kind::remainder, sum, modulus), {0, modulus - 1});
  }

 protected:
  int ask(Question::Kind kind, const Sum& sum = {}, Millis number = 0) {
    return memo_.ask({kind, sum, number});
  }
  std::uint32_t atom(Question::Kind kind, const Sum& sum = {}, Millis number = 0) {
    return static_cast<std::uint32_t>(ask(kind, sum, number));
  }

 private:
  Memo& memo_;
};

/// Answers the questions that code on any machine may ask.
class MachineAnswerer : public Answerer {
 public:
  /// Traces name a token after the client or, with none, the server that made it.
  MachineAnswerer(World& world, const Clock& clock, int client, int server)
      : world_(world), clock_(clock), client_(client), server_(server) {}

  int answer(const Question& question, const Sum& sum) override;
  Ref make(const Question& question, const Sum& sum) override;

 protected:
  World& world_;
  const Clock& clock_;
  int client_;
  int server_;
};

}  // namespace locksim::world

#pragma once

#include "models/errors.hpp"
#include "models/world/world.hpp"

// What code may ask of the machine that it runs on: the Oracle that it holds, and the Answerer
// behind that.

namespace locksim::world {

/// Turns the calls of an Oracle, or of an interface derived from it, into queries.
template <class Interface>
class Querying : public Interface {
 public:
  explicit Querying(Evaluation& evaluation) : evaluation_(evaluation) {}

  bool at_most_zero(const Sum& sum) override { return ask(Query::Kind::at_most_zero, sum) != 0; }
  int choose(int options) override { return ask(Query::Kind::choose, {}, options); }
  int choose_order(int options) override { return ask(Query::Kind::choose_order, {}, options); }
  std::string fresh_token() override { return mark({AtomKind::token, atom(Query::Kind::token)}); }
  Sum remainder(const Sum& sum, Millis modulus) override {
    return Sum::of_quantity(sim::Summand::Kind::remainder,
                            atom(Query::Kind::remainder, sum, modulus), {0, modulus - 1});
  }

 protected:
  int ask(Query::Kind kind, const Sum& sum = {}, Millis number = 0) {
    return evaluation_.ask({kind, sum, number});
  }
  std::uint32_t atom(Query::Kind kind, const Sum& sum = {}, Millis number = 0) {
    return static_cast<std::uint32_t>(ask(kind, sum, number));
  }

 private:
  Evaluation& evaluation_;
};

/// Answers the queries that code on any machine may ask.
class MachineAnswerer : public Answerer {
 public:
  /// The machine is a client's or, with none, a server.
  MachineAnswerer(World& world, const Clock& clock, int client, int server)
      : world_(world), clock_(clock), client_(client), server_(server) {}

  int answer(const Query& query, const Sum& sum) override;
  Ref make(const Query& query, const Sum& sum) override;

 protected:
  World& world_;
  const Clock& clock_;
  int client_;
  int server_;
};

/// Throws the exception being handled again, with a Lua line in front of its message.
[[noreturn]] void rethrow_at(const std::string& source);

}  // namespace locksim::world

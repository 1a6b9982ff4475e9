#include "sim/timing.hpp"

#include <doctest/doctest.h>

namespace locksim::sim {
namespace {

Sum at(Variable variable) { return Sum::of_instant(variable); }

}  // namespace

TEST_CASE("times are the earliest that fit, with the shortest fault") {
  TimingProblem problem;
  const Variable reply = problem.add();
  const Variable resume = problem.add();
  problem.require(reply, 0, {1, 50});
  problem.require(resume, reply, {1, 40'000});
  problem.require(resume, 0, {30'000, forever});
  CHECK(TimingProblem(problem).solve() == std::vector<Millis>{0, 1, 30'000});
  problem.prefer_small(resume, reply);
  CHECK(problem.solve() == std::vector<Millis>{0, 50, 30'000});
}

TEST_CASE("conditions that contradict each other have no times") {
  TimingProblem problem;
  const Variable event = problem.add();
  problem.require(event, 0, {5, 9});
  problem.require({event, 0, 4});
  CHECK(!problem.solve());
}

TEST_CASE("sleeping for a returned TTL is solved exactly") {
  TimingProblem problem;
  const Variable read = problem.add();
  const Variable reply = problem.add();
  const Variable expiry = problem.add();
  const Variable wake = problem.add();
  problem.require(read, 0, {1, 20'000});
  problem.require(reply, read, {1, 50});
  problem.require(expiry, 0, {30'000, 30'000});
  const Sum error = at(wake) - at(reply) - (at(expiry) - at(read));
  problem.require_at_most_zero(error);
  problem.require_at_most_zero(error * -1);

  TimingProblem too_late = problem;
  too_late.require(wake, 0, {30'051, forever});
  CHECK(!too_late.solve());

  problem.require(wake, 0, {30'037, forever});
  const auto times = problem.solve().value();
  CHECK(times[wake] >= 30'037);
  CHECK(times[wake] - times[reply] == times[expiry] - times[read]);
}

TEST_CASE("seconds and microseconds fold back into the instant that they came from") {
  const Sum time = at(1) + 1'800'000'000'000.0;
  const Sum rest = Sum::of_quantity(Summand::Kind::remainder, 2, {0, 999});
  CHECK((time - rest) / 1000 * 1000 + rest * 1000 / 1000 == time);
}

}  // namespace locksim::sim

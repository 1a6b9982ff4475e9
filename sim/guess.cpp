#include "sim/guess.hpp"

#include "sim/random_run.hpp"
#include "sim/search.hpp"

namespace locksim::sim {
namespace {

constexpr std::uint64_t short_run_per_actor = 300;

}  // namespace

std::optional<Schedule> guess(Model& model, Guessing effort, const Limits& limits) {
  RandomRun runner(model, &limits);
  std::optional<Schedule> found;
  const auto run = [&](std::uint64_t seed, std::uint64_t most_events) {
    try {
      const RunEnd end = runner.run(seed, most_events);
      if (end == RunEnd::violation) RandomRun(model).run(seed, most_events, &found.emplace());
      return end;
    } catch (const CapReached&) {
      return RunEnd::clean;
    }
  };
  const auto is_done = [&] {
    return found || (model.coverage() & effort.until_coverage) != 0 ||
           passed_limit(limits, {}) != Stop::none;
  };
  std::optional<std::uint64_t> first_cut;
  const std::uint64_t short_run = std::min(short_run_per_actor * model.actors(), effort.events);
  for (std::uint64_t seed = effort.first_seed, events = 0; events < effort.events && !is_done();
       ++seed) {
    if (run(seed, short_run) == RunEnd::unfinished && !first_cut) first_cut = seed;
    events += runner.events() + 1;
  }
  if (first_cut && effort.events_for_long_run > 0 && !is_done())
    run(*first_cut, effort.events_for_long_run);
  return found;
}

}  // namespace locksim::sim

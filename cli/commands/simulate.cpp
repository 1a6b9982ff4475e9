#include "analysis/outcome.hpp"
#include "cli/commands/options.hpp"
#include "cli/commands/task.hpp"
#include "models/errors.hpp"

namespace locksim::cli {
namespace {

constexpr std::uint64_t default_runs = 10'000;
constexpr std::uint64_t most_runs = 1'000'000'000'000;
/// Seeds stay exact in readers that hold JSON numbers as doubles.
constexpr std::uint64_t largest_seed = (std::uint64_t{1} << 53) - most_runs;

ExitStatus run_simulate(const Arguments& arguments) {
  Task task("simulate", arguments);
  const std::uint64_t seed = whole_number(arguments, "--seed", 1, 0, largest_seed);
  const std::uint64_t all_runs = whole_number(arguments, "--runs", default_runs, 1, most_runs);
  const Shard shard = task.shard();
  if (shard.count > all_runs) throw InputError("--shard: there are more shards than --runs.");
  const std::uint64_t first = seed + all_runs * (shard.index - 1) / shard.count;
  const std::uint64_t runs = seed + all_runs * shard.index / shard.count - first;

  std::vector<Subject> subjects = task.load();
  judge_properties(subjects, task.resources(),
                   [&](Checker& checker, const Scenario& scenario, const std::string& property) {
                     return checker.simulate(scenario, property, first, runs);
                   });
  for (Subject& subject : subjects) {
    for (Json& outcome : subject.properties) {
      if (outcome.contains("reason") && outcome["reason"] == name_of(Shortfall::only_simulated)) {
        outcome["summary"] = fruitless_simulation(first, runs);
      }
    }
  }
  Json document = document_of("simulate", subjects);
  document["seeds"] = {{"first", first}, {"runs", runs}};
  return task.finish(std::move(document));
}

}  // namespace

Command simulate_command() {
  return {"simulate",
          "Try seeded random runs, for sizes that check cannot finish",
          {"locksim simulate lock.json --set clients.count=50 --runs 100000 --seed 7"},
          scenario_operands(),
          with_scenario_options({{"--runs", "N", "Runs for each property (default: 10000)"},
                                 {"--seed", "S", "The first run's seed (default: 1)"}}),
          run_simulate};
}

}  // namespace locksim::cli

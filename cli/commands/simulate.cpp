#include "analysis/check.hpp"
#include "cli/commands/context.hpp"
#include "cli/commands/options.hpp"

namespace locksim::cli {
namespace {

constexpr std::uint64_t default_runs = 10'000;
constexpr std::uint64_t most_runs = 1'000'000'000'000;
/// Seeds stay exact in readers that hold JSON numbers as doubles.
constexpr std::uint64_t largest_seed = (std::uint64_t{1} << 53) - most_runs;

ExitStatus run_simulate(const Arguments& arguments) {
  CommandContext context("simulate", arguments);
  const std::uint64_t seed = whole_number(arguments, "--seed", 1, 0, largest_seed);
  const std::uint64_t all_runs = whole_number(arguments, "--runs", default_runs, 1, most_runs);
  const reports::Seeds seeds = analysis::share_of(reports::Seeds{seed, all_runs}, context.shard());
  auto scenarios = context.load();
  return context.finish(analysis::simulate(scenarios, seeds, context.resources()));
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

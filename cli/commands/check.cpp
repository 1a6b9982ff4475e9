#include "analysis/check.hpp"
#include "cli/commands/context.hpp"
#include "cli/commands/options.hpp"

namespace locksim::cli {
namespace {

ExitStatus run_check(const Arguments& arguments) {
  CommandContext context("check", arguments);
  auto scenarios = analysis::share_of(context.load(), context.shard());
  return context.finish(analysis::check(scenarios, context.resources()));
}

}  // namespace

Command check_command() {
  return {"check",
          "Explore every interleaving and timing: a proof or a trace",
          {"locksim check lock.json", "locksim check lock.json --set lock.ttl=20s -o report.html",
           "locksim check scenarios -o junit.xml"},
          scenario_operands(),
          with_scenario_options({}),
          run_check};
}

}  // namespace locksim::cli

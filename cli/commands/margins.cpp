#include "analysis/margins/margins.hpp"
#include "cli/commands/context.hpp"
#include "cli/commands/options.hpp"

namespace locksim::cli {
namespace {

ExitStatus run_margins(const Arguments& arguments) {
  CommandContext context("margins", arguments);
  const analysis::MarginRequest request{faults_from(arguments), arguments.values("--vary"),
                                        arguments.has("--property")};
  auto scenarios = analysis::share_of(context.load(), context.shard());
  return context.finish(analysis::margins(scenarios, request, context.resources()));
}

}  // namespace

Command margins_command() {
  return {"margins",
          "Find the most that a design survives, to the millisecond",
          {"locksim margins lock.json", "locksim margins lock.json --fault pause",
           "locksim margins lock.json --vary lock.ttl --property mutual-exclusion"},
          scenario_operands(),
          with_scenario_options(
              {{"--vary", "FIELD", "Only this duration; repeatable", true}, fault_option()}),
          run_margins};
}

}  // namespace locksim::cli

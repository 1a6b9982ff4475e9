#include "analysis/compare/comparison.hpp"
#include "analysis/compare/variants.hpp"
#include "cli/commands/context.hpp"
#include "cli/commands/options.hpp"

namespace locksim::cli {
namespace {

ExitStatus run_compare(const Arguments& arguments) {
  CommandContext context("compare", arguments);
  const std::vector<std::string> faults = faults_from(arguments);
  auto designs = analysis::with_variants(context.load(), arguments.values("--try"));
  const analysis::Columns columns = analysis::columns_for(designs, faults);
  designs = analysis::share_of(std::move(designs), context.shard());
  return context.finish(analysis::compare(designs, columns, context.resources()));
}

}  // namespace

Command compare_command() {
  return {"compare",
          "Set designs against faults, in one table",
          {"locksim compare single.json redlock.json -o comparison.html",
           "locksim compare lock.json --try lock.ttl=60s --try lock.recipe=watchdog"},
          scenario_operands(),
          with_scenario_options(
              {{"--try", "FIELD=VALUE", "Add a variant of each design; a=1,b=2 changes both", true},
               fault_option()}),
          run_compare};
}

}  // namespace locksim::cli

#include "models/loader/schema.hpp"

#include "cli/commands/command.hpp"
#include "cli/io/console.hpp"

namespace locksim::cli {

Command schema_command() {
  return {.name = "schema",
          .summary = "Print the JSON Schema of scenarios, for an editor to complete and check them",
          .examples = {"locksim schema > locksim.schema.json"},
          .run = [](const Arguments& /*arguments*/) {
            print(scenario_schema());
            return ExitStatus::expected;
          }};
}

}  // namespace locksim::cli

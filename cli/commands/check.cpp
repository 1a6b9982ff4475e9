#include "analysis/outcome.hpp"
#include "cli/commands/options.hpp"
#include "cli/commands/task.hpp"

namespace locksim::cli {
namespace {

ExitStatus run_check(const Arguments& arguments) {
  Task task("check", arguments);
  std::vector<Subject> subjects = task.load();
  task.keep_share(subjects);
  check_properties(subjects, task.resources());
  return task.finish(document_of("check", subjects));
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

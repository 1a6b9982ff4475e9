#include "analysis/replay.hpp"
#include "cli/commands/context.hpp"
#include "cli/commands/options.hpp"

namespace locksim::cli {
namespace {

ExitStatus run_replay(const Arguments& arguments) {
  CommandContext context("replay", arguments);
  const std::string& path = arguments.operands.front();
  reports::Document saved = context.read(path);
  return context.finish(analysis::replay(std::move(saved), path, context.resources()));
}

}  // namespace

Command replay_command() {
  return {"replay",
          "Run a result's traces again, step for step, and show them",
          {"locksim replay result.json --verbose", "locksim replay result.json -o report.html"},
          {Arity::one, "FILE", "A result saved with -o or --json, or - for standard input"},
          with_report_options({}),
          run_replay};
}

}  // namespace locksim::cli

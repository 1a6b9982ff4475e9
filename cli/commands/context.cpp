#include "cli/commands/context.hpp"

#include <algorithm>

#include "analysis/fixes/fixes.hpp"
#include "cli/commands/options.hpp"
#include "cli/commands/status.hpp"
#include "cli/io/console.hpp"
#include "cli/io/inputs.hpp"

namespace locksim::cli {
namespace {

/// For each scenario, when fixes are looked for only because a report has a place for them.
constexpr std::chrono::milliseconds time_for_unasked_fixes = std::chrono::seconds(30);

}  // namespace

CommandContext::CommandContext(const std::string& command, const Arguments& arguments)
    : arguments_(arguments),
      invocation_(invocation_of(command, arguments)),
      output_(arguments.values("--output"), arguments.has("--json"), arguments.has("--verbose")),
      resources_(resources_from(arguments)),
      shard_(shard_from(arguments)) {
  if (shard_) shard_->invocation = invocation_;
  if (is_terminal(stderr)) {
    resources_.on_progress = [this](const analysis::JobProgress& progress) {
      progress_.update(progress);
    };
  }
}

std::vector<analysis::ScenarioRun> CommandContext::load() {
  std::vector<analysis::ScenarioRun> scenarios = load_scenarios(
      arguments_.operands, {arguments_.values("--set"), arguments_.values("--property")});
  for (const analysis::ScenarioRun& run : scenarios) {
    output_.protect(run.file);
    if (!run.loaded) continue;
    for (const auto& file : run.loaded->files_read) output_.protect(file);
  }
  if (shard_) shard_->fingerprint = analysis::fingerprint_of(invocation_, scenarios);
  return scenarios;
}

reports::Document CommandContext::read(const std::string& path) const {
  output_.protect(path);
  return load_result(path);
}

const analysis::Resources& CommandContext::resources() {
  resources_.interrupted = &catch_interrupts();
  return resources_;
}

ExitStatus CommandContext::finish(reports::Document document) {
  bool fixes_complete = true;
  if (arguments_.has("--fixes")) {
    fixes_complete = analysis::add_fixes(document, resources());
  } else if (output_.shows_fixes() && !document.comparison) {
    analysis::Resources brief = resources();
    brief.time_limit = std::min(brief.time_limit, time_for_unasked_fixes);
    fixes_complete = analysis::add_fixes(document, brief);
  }
  document.shard = shard_;
  progress_.clear();
  const bool written = output_.publish(document, invocation_);
  if (!fixes_complete) {
    complain(
        "locksim: a limit ended the search for fixes. --fixes gives it the whole --time-limit.");
  }
  const ExitStatus status = status_of(document);
  return written ? status : worse(status, ExitStatus::bad_input);
}

}  // namespace locksim::cli

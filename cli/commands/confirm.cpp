#include <fmt/format.h>

#include "analysis/confirm/player.hpp"
#include "analysis/confirm/server_process.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/console.hpp"
#include "cli/io/inputs.hpp"
#include "models/errors.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::cli {
namespace {

struct Confirmations {
  int confirmed = 0;
  int different = 0;
  int not_playable = 0;
};

void print_line(const std::string& text) { print(printable(text) + "\n"); }

void show_outcome(const confirm::ConfirmPlan& plan, const confirm::ConfirmResult& outcome) {
  if (const auto& difference = outcome.difference) {
    const reports::TraceStep& step = plan.steps[difference->step];
    print_line(fmt::format("  NOT CONFIRMED on {}. The first difference is at step {}:",
                           outcome.version, difference->step + 1));
    print_line(fmt::format("    {}  {} {}", time_text(step.at), step.actor, step.text));
    print_line("    " + difference->what);
    return;
  }
  print_line(fmt::format("  confirmed on {}: {} steps, {} {}", outcome.version, plan.steps.size(),
                         outcome.replies, outcome.replies == 1 ? "reply agrees" : "replies agree"));
  for (const std::string& note : outcome.notes) print_line("    note: " + note);
}

void confirm_result(const reports::Result& result, const Arguments& arguments,
                    Confirmations& tally) {
  for (const reports::Property& property : result.properties) {
    if (property.verdict != reports::Verdict::violated) continue;
    const Scenario scenario = analysis::scenario_of(result, arguments.operands[0]).scenario;
    print_line(fmt::format("{} ({})", result.name, property.name));
    try {
      const confirm::ConfirmPlan plan = confirm::plan_confirmation(scenario, property.trace);
      const confirm::ConfirmResult outcome = confirm::play(
          plan, confirm::find_server_program(arguments.value("--server").value_or("redis-server")));
      show_outcome(plan, outcome);
      ++(outcome.difference ? tally.different : tally.confirmed);
    } catch (const confirm::NotPlayable& reason) {
      print_line(fmt::format("  not playable: {}", reason.what()));
      ++tally.not_playable;
    }
  }
}

ExitStatus run_confirm(const Arguments& arguments) {
  const reports::Document document = load_result(arguments.operands[0]);
  confirm::stop_waiting_on(catch_interrupts());
  Confirmations tally;
  try {
    for (const reports::Result& result : document.results) confirm_result(result, arguments, tally);
  } catch (const confirm::ServerTrouble& trouble) {
    throw InputError(trouble.what());
  } catch (const confirm::Interrupted&) {
    complain("Interrupted. The servers have been stopped and their files removed.");
    return ExitStatus::inconclusive;
  }

  const int traces = tally.confirmed + tally.different + tally.not_playable;
  if (traces == 0)
    print_line("Nothing to confirm: only a violation has a trace, and there is none.");
  if (traces > 1) {
    print(fmt::format("\n{} traces: {} confirmed, {} not confirmed, {} not playable\n", traces,
                      tally.confirmed, tally.different, tally.not_playable));
  }
  if (tally.different > 0) return ExitStatus::surprise;
  return tally.not_playable > 0 ? ExitStatus::inconclusive : ExitStatus::expected;
}

}  // namespace

Command confirm_command() {
  return {"confirm",
          "Play a result's traces on real Redis servers, and compare every reply",
          {"locksim confirm result.json", "locksim confirm result.json --server valkey-server"},
          {Arity::one, "FILE", "A result saved with -o or --json, or - for standard input"},
          {{"--server", "PATH", "The server program to start (redis-server)"}},
          run_confirm};
}

}  // namespace locksim::cli

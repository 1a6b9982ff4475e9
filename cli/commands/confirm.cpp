#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/confirm/player.hpp"
#include "analysis/confirm/server_process.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/console.hpp"
#include "cli/io/saved_result.hpp"
#include "models/errors.hpp"
#include "models/loader/load.hpp"
#include "reports/text.hpp"

namespace locksim::cli {
namespace {

struct Confirmations {
  int confirmed = 0;
  int different = 0;
  int not_playable = 0;
};

void print_line(const std::string& text) { print(printable(text) + "\n"); }

void show_performance(const confirm::Playbook& book, const confirm::Performance& performance) {
  if (const auto& difference = performance.difference) {
    const confirm::Move& move = book.moves[difference->step];
    print_line(fmt::format("  NOT CONFIRMED on {}. The first difference is at step {}:",
                           performance.version, difference->step + 1));
    print_line(fmt::format("    {}  {} {}", time_text(move.at), move.actor, move.text));
    print_line("    " + difference->what);
    return;
  }
  print_line(fmt::format("  confirmed on {}: {} steps, {} {}", performance.version,
                         book.moves.size(), performance.replies,
                         performance.replies == 1 ? "reply agrees" : "replies agree"));
  for (const std::string& note : performance.notes) print_line("    note: " + note);
}

void confirm_result(const reports::Result& result, const nlohmann::ordered_json& saved,
                    const Arguments& arguments, Confirmations& tally) {
  for (const reports::Property& property : result.properties) {
    if (property.verdict != reports::Verdict::violated) continue;
    const Scenario scenario = load_saved_scenario(saved.value("scenario", nlohmann::ordered_json()),
                                                  arguments.operands[0])
                                  .scenario;
    const auto trace =
        saved.at("properties").at(property.name).value("trace", nlohmann::ordered_json());
    print_line(fmt::format("{} ({})", result.name, property.name));
    try {
      const confirm::Playbook book = confirm::read_playbook(scenario, property.trace, trace);
      const confirm::Performance performance = confirm::play(
          book, confirm::find_server_program(arguments.value("--server").value_or("redis-server")));
      show_performance(book, performance);
      ++(performance.difference ? tally.different : tally.confirmed);
    } catch (const confirm::NotPlayable& reason) {
      print_line(fmt::format("  not playable: {}", reason.what()));
      ++tally.not_playable;
    }
  }
}

ExitStatus run_confirm(const Arguments& arguments) {
  const nlohmann::ordered_json saved = read_saved_result(arguments.operands[0]);
  const reports::Document document = reports::read_document(saved);
  confirm::stop_waiting_on(catch_interrupts());
  Confirmations tally;
  try {
    for (std::size_t i = 0; i < document.results.size(); ++i) {
      confirm_result(document.results[i], saved.at("results").at(i), arguments, tally);
    }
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

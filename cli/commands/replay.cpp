#include <fmt/core.h>

#include <algorithm>

#include "analysis/outcome.hpp"
#include "analysis/version.hpp"
#include "cli/commands/options.hpp"
#include "cli/commands/task.hpp"
#include "models/errors.hpp"

namespace locksim::cli {
namespace {

/// The index of the first step that differs in substance. Wording may change between versions.
std::optional<std::size_t> first_difference(const Json& saved, const Json& replayed) {
  const std::size_t common = std::min(saved.size(), replayed.size());
  for (std::size_t i = 0; i < common; ++i) {
    for (const char* member : {"at_ms", "actor", "kind", "command", "reply", "amount"}) {
      const nlohmann::json before = saved.at(i).value(member, Json());
      if (before != nlohmann::json(replayed.at(i).value(member, Json()))) return i;
    }
  }
  if (saved.size() == replayed.size()) return std::nullopt;
  return common;
}

void replay_trace(Checker& checker, const Scenario& scenario, const std::string& property,
                  Json& outcome) {
  Finding finding = checker.replay(scenario, property, outcome.value("schedule", Json()));
  if (finding.verdict == Verdict::violated) {
    const auto step =
        first_difference(outcome.value("trace", Json::array()), finding.evidence.at("trace"));
    if (!step) {
      outcome.update(finding.evidence);
      outcome["replayed"] = "as-saved";
      return;
    }
    finding.detail = fmt::format("step {} differs", *step + 1);
  }
  const bool cut_short = hit_limit(finding.shortfall);
  outcome = {{"verdict", name_of(Verdict::inconclusive)},
             {"expected", outcome.value("expected", Json("holds"))},
             {"summary", cut_short ? "The replay did not finish: " + cause_of(finding) + "."
                                   : "The trace did not come out as saved: " + finding.detail +
                                         ". The file was edited, or written by another version."},
             {"reason", cut_short ? name_of(finding.shortfall) : "diverged"},
             {"replayed", cut_short ? "in-part" : "differently"}};
}

/// A verdict without a trace is shown, but this run does not vouch for it.
void mark_as_saved(Json& outcome) {
  const std::string note = "As saved, not checked again: ";
  const std::string summary = outcome.value("summary", "");
  if (!summary.starts_with(note)) outcome["summary"] = note + summary;
  outcome.erase("replayed");
}

void plan_replays(Json& result, Subject& subject, std::vector<Job>& jobs) {
  if (!result.contains("scenario") || !result.contains("properties")) {
    throw InputError(subject.file + ": a result lacks its \"scenario\" or \"properties\".");
  }
  LoadOptions traced;
  for (const auto& entry : result["properties"].items()) {
    if (entry.value().at("verdict") == "violated") traced.properties.push_back(entry.key());
    if (entry.value().at("verdict") != "violated") mark_as_saved(entry.value());
  }
  subject.loaded = load_saved_scenario(result["scenario"], subject.file, traced);
  for (const std::string& property : traced.properties) {
    Json& outcome = result["properties"][property];
    jobs.push_back({&subject, property, [&subject, &outcome, property](Checker& checker) {
                      replay_trace(checker, subject.loaded.value().scenario, property, outcome);
                    }});
  }
}

ExitStatus run_replay(const Arguments& arguments) {
  Task task("replay", arguments);
  const std::string& path = arguments.operands.front();
  Json document = task.read(path);
  document["locksim"] = version;
  document["command"] = "replay";
  document.erase("shard");

  Json& results = document["results"];
  std::vector<Subject> subjects(results.size());
  std::vector<Job> jobs;
  for (std::size_t i = 0; i < results.size(); ++i) {
    subjects[i] = {.name = results[i].value("name", ""), .file = path};
    if (results[i].contains("error")) {
      results[i].erase("internal");
      continue;
    }
    try {
      plan_replays(results[i], subjects[i], jobs);
    } catch (const InputError& error) {
      subjects[i].error = error.what();
    }
  }
  run_jobs(jobs, task.resources());
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!subjects[i].sound()) results[i] = result_of(subjects[i]);
  }
  return task.finish(std::move(document));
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

#include "analysis/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/outcome.hpp"
#include "analysis/version.hpp"
#include "models/errors.hpp"
#include "models/scenario/client_counts.hpp"

namespace locksim::analysis {
namespace {

using reports::ReplayOutcome;
using reports::TraceStep;

/// Wording may change between versions. So may a token's precision: 0.1.0 saved whole numbers, and
/// none that was very large.
bool same_in_substance(const TraceStep& saved, const TraceStep& replayed) {
  const auto substance = [](const TraceStep& step) {
    return std::tie(step.at, step.actor, step.kind, step.command, step.reply, step.amount);
  };
  const bool same_token =
      saved.token == replayed.token ||
      (replayed.token && (saved.token ? *saved.token == std::round(*replayed.token)
                                      : *replayed.token >= static_cast<double>(sim::forever)));
  return same_token && substance(saved) == substance(replayed);
}

void replay_trace(Checker& checker, const Scenario& scenario, Property& property) {
  Finding finding =
      checker.replay(with_clients(scenario, property.clients), property.name, property.schedule);
  if (finding.verdict == Verdict::violated) {
    std::vector<TraceStep> trace = finding.evidence.trace;
    // Format 1 had no step for the lease of a nested acquisition.
    if (sim::is_from_format_1(property.schedule) && trace.size() > property.trace.size()) {
      const auto is_renewal = [](const TraceStep& step) {
        return step.kind == RecordKind::renewed;
      };
      std::erase_if(trace, is_renewal);
      std::erase_if(property.trace, is_renewal);
    }
    const auto [saved, replayed] = std::ranges::mismatch(property.trace, trace, same_in_substance);
    if (saved == property.trace.end() && replayed == trace.end()) {
      set_evidence(property, finding.evidence);
      property.replayed = ReplayOutcome::as_saved;
      return;
    }
    finding.detail = fmt::format("step {} differs", replayed - trace.begin() + 1);
  }
  property = {.name = property.name, .expected = property.expected};
  if (hit_limit(finding.reason)) {
    property.summary = "The replay did not finish: " + cause_of(finding) + ".";
    property.reason = finding.reason;
    property.replayed = ReplayOutcome::in_part;
  } else {
    property.summary = "The trace did not come out as saved: " + finding.detail +
                       ". The file was edited, or written by another version.";
    property.reason = InconclusiveReason::diverged;
    property.replayed = ReplayOutcome::differently;
  }
}

/// A verdict without a trace is shown, but this run does not vouch for it.
void mark_as_saved(Property& property) {
  const std::string note = "As saved, not checked again: ";
  if (!property.summary.starts_with(note)) property.summary.insert(0, note);
  property.replayed.reset();
}

void plan_replays(Result& result, ScenarioRun& run, std::vector<Job>& jobs) {
  LoadOptions traced;
  for (Property& property : result.properties) {
    if (property.verdict != Verdict::violated) {
      mark_as_saved(property);
    } else if (property.schedule.empty()) {
      throw InputError(
          run.file +
          ": a violation lacks its \"schedule\". Make the result again with `locksim check`.");
    } else {
      traced.properties.push_back(property.name);
    }
  }
  run.loaded = scenario_of(result, run.file, traced);
  for (Property& property : result.properties) {
    if (property.verdict != Verdict::violated) continue;
    jobs.push_back({&run, property.name, [&run, &property](Checker& checker) {
                      replay_trace(checker, run.loaded.value().scenario, property);
                    }});
  }
}

}  // namespace

Document replay(Document document, const std::string& origin, const Resources& resources) {
  document.version = version;
  document.command = AnalysisKind::replay;
  document.shard.reset();

  std::vector<Result>& results = document.results;
  std::vector<ScenarioRun> scenarios(results.size());
  std::vector<Job> jobs;
  for (std::size_t i = 0; i < results.size(); ++i) {
    scenarios[i] = {.name = results[i].name, .file = origin};
    results[i].error_is_internal = false;
    try {
      if (results[i].error.empty()) plan_replays(results[i], scenarios[i], jobs);
    } catch (const InputError& error) {
      scenarios[i].error = error.what();
    }
  }
  run_jobs(jobs, resources);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!scenarios[i].ok()) results[i] = result_of(scenarios[i]);
  }
  return document;
}

}  // namespace locksim::analysis

#include "analysis/explain/story.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "analysis/explain/causality.hpp"
#include "analysis/explain/commands.hpp"
#include "analysis/explain/explain.hpp"
#include "analysis/explain/intervals.hpp"
#include "analysis/explain/steps.hpp"

namespace locksim::explain {
namespace {

using enum RecordKind;
using reports::Role;

/// Every server, and the clients that take part.
std::vector<reports::Actor> actors_of(const RunLog& log) {
  std::vector<std::string> seen;
  for (Index index = 0; index < log.size(); ++index) {
    for (const std::string& name : {log[index].actor, log[index].peer}) {
      if (std::ranges::count(seen, name) == 0) seen.push_back(name);
    }
  }
  const Scenario& scenario = log.scenario();
  std::ranges::stable_sort(seen, {}, [&](const std::string& name) {
    return std::ranges::find(scenario.clients, name, &ClientSpec::name) - scenario.clients.begin();
  });
  std::vector<reports::Actor> actors;
  for (const std::string& name : seen) {
    if (log.is_client(name)) actors.push_back({name, Role::client});
  }
  for (const std::string& name : scenario.servers) {
    actors.push_back({name, log.is_database(name) ? Role::database : Role::server});
  }
  if (std::ranges::count(seen, "sentinels") > 0) actors.push_back({"sentinels", Role::sentinels});
  return actors;
}

reports::TraceStep step_of(const Record& record, const StepWords& words) {
  reports::TraceStep step{.at = record.at,
                          .actor = record.actor,
                          .kind = record.kind,
                          .text = words.text,
                          .peer = record.peer,
                          .task = record.task,
                          .key = record.key,
                          .label = words.label,
                          .detail = record.text,
                          .fault = record.fault,
                          .brief = words.brief,
                          .effect = words.effect,
                          .command = command_words(record.command),
                          .wrote = record.wrote,
                          .until = record.until,
                          .clock_offset = record.clock_offset,
                          .keys = record.keys};
  if (record.message >= 0) step.message = record.message;
  if (record.request >= 0 && record.kind == replicate) step.copies = record.request;
  if (record.request >= 0 && record.kind != replicate) step.request = record.request;
  if (record.connection >= 0) step.connection = record.connection;
  if (record.kind == answer || record.kind == push || record.kind == receive) {
    step.reply = plain_reply(record.reply);
  }
  if (record.amount < sim::forever) step.amount = record.amount;
  if (record.token && std::isfinite(*record.token)) step.token = record.token;
  return step;
}

reports::Violation violation_of(const RunLog& log, const std::string& label) {
  const Index step = log.size() - 1;
  const Record& record = log[step];
  std::vector<std::string> actors{record.actor, record.peer};
  std::erase(actors, "");
  const Found calm = log.last(step, quiet, "");
  const Millis start =
      calm ? std::max(log[0].at, log[*calm].at - log.scenario().recover_within) : record.at;
  return {step, actors, record.key, start, record.at, label};
}

}  // namespace

reports::Evidence tell_story(const Scenario& scenario, const std::string& property,
                             const std::vector<Record>& records) {
  if (records.empty() || records.back().kind != violation) {
    throw std::logic_error("a story must end with its violation");
  }
  const RunLog log(scenario, records);
  const Explanation explanation = explain_violation(log, property);
  const Causality causality = find_causality(log, explanation.cited);

  reports::Evidence evidence{.headline = explanation.headline,
                             .cause = explanation.cause,
                             .actors = actors_of(log),
                             .usual_delay = scenario.latency.max,
                             .intervals = find_intervals(log),
                             .violation = violation_of(log, explanation.label)};
  for (Index index = 0; index < log.size(); ++index) {
    const bool is_last = index + 1 == log.size();
    reports::TraceStep& step = evidence.trace.emplace_back(
        step_of(records[index],
                is_last ? StepWords{explanation.label, explanation.label} : describe(log, index)));
    step.causes.assign(causality.causes[index].begin(), causality.causes[index].end());
    step.causal = causality.causal[index];
  }
  return evidence;
}

}  // namespace locksim::explain

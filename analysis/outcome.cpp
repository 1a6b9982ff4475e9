#include "analysis/outcome.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/scenario/client_counts.hpp"
#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

namespace locksim::analysis {
namespace {

int largest(const Scenario& scenario, int ClientGroup::*setting) {
  int most = 1;
  for (const ClientGroup& group : scenario.groups) {
    if (group.*setting == unlimited) return unlimited;
    most = std::max(most, group.*setting);
  }
  return most;
}

std::string bound_of(const Fault& fault) {
  std::string times = fmt::format("{} {}", fault.max, fault.name);
  const Millis size = std::max({fault.up_to, fault.forward, fault.backward});
  if (size > 0) return times + " of up to " + duration_text(size);
  if (fault.rate > 0) return times + " of up to " + format_rate(fault.rate);
  return times;
}

std::string bounds_of(const Scenario& scenario, int clients) {
  const int attempts = largest(scenario, &ClientGroup::attempts);
  const int rounds = largest(scenario, &ClientGroup::rounds);
  std::string text =
      (clients == reports::any_number ? "any number of clients" : count_text(clients, "client")) +
      " (";
  text += attempts == unlimited ? "any number of attempts" : count_text(attempts, "attempt");
  if (rounds > 1) text += ", " + count_text(rounds, "round");
  text += " each)";
  if (clients == reports::any_number && open_groups(scenario) > 0 &&
      has_count(scenario, Count::given))
    text += " in the groups that have no fixed count,";
  if (scenario.faults.empty()) return text + " and no fault";
  std::vector<std::string> faults;
  for (const Fault& fault : scenario.faults) faults.push_back(bound_of(fault));
  text += " and at most " + join(faults, ", ");
  if (scenario.max_faults != unlimited) {
    text += fmt::format(" ({} in all)", count_text(scenario.max_faults, "fault"));
  }
  return text;
}

void describe_proof(Property& outcome, const Scenario& scenario, const Finding& finding) {
  std::vector<std::string> idle;
  for (std::size_t i = 0; i < finding.fault_struck.size(); ++i) {
    if (!finding.fault_struck[i]) idle.push_back(scenario.faults.at(i).name);
  }
  outcome.summary = "No run breaks it, with " + bounds_of(scenario, finding.clients) + ".";
  if (!finding.detail.empty()) {
    outcome.summary += " More clients are not covered: " + finding.detail + ".";
  }
  outcome.faults_never_struck = idle;
}

std::string coverage_of(const Finding& finding) {
  if (finding.runs > 0) return " after " + count_text(finding.runs, "run") + ", with no violation.";
  if (finding.states == 0) return " before anything was covered.";
  std::string text =
      " after " + count_text(finding.states, "state") + ", with no violation so far.";
  for (const std::string& multiplier : finding.multipliers) text += " " + multiplier;
  if (finding.clients > 0) {
    text += " Every run with up to " + count_text(finding.clients, "client") + " was covered.";
  }
  return text;
}

// No smaller scenario is advised: it might hold only because it is too small to break.
std::string remedy_for(const Finding& finding) {
  std::vector<std::string> remedies;
  if (finding.reason == InconclusiveReason::time_limit)
    remedies.emplace_back("a longer --time-limit");
  if (finding.reason == InconclusiveReason::memory_limit)
    remedies.emplace_back("a larger --memory-limit");
  if (finding.runs == 0) remedies.emplace_back("`locksim simulate`");
  return remedies.empty() ? "" : " Try " + join(remedies, ", or ") + ".";
}

std::string what_was_missing(const std::string& property) {
  const std::string advice =
      " Look at the recipe, and at lock.ttl and clients.timeout beside network.latency.";
  switch (kind_of_property(property)) {
    case PropertyKind::mutual_exclusion:
    case PropertyKind::fifo_order:
      return "no client ever got the lock." + advice;
    case PropertyKind::lease_exclusion:
      return "no client ever got the lock with time left on its lease." + advice;
    case PropertyKind::owner_release:
      return "no client ever got the lock, or one got it without storing anything on a server, "
             "so that its grant cannot be watched." +
             advice;
    case PropertyKind::availability:
      return "no new client ever asked for the lock after recover_within of quiet. Look for a "
             "client that never leaves, or a workload that never calls acquire().";
    case PropertyKind::fencing_order:
      return "no client ever got a fencing token." + advice;
    case PropertyKind::declared:
      break;
  }
  return fmt::format("no run reached {}. Call it where it passes too, not only where it fails.",
                     property == "assertions" ? "an assert()" : "a check() of this property");
}

void describe_inconclusive(Property& outcome, const Scenario& scenario, const Finding& finding) {
  std::string summary = cause_of(finding);
  summary[0] = static_cast<char>(std::toupper(summary[0]));
  if (hit_limit(finding.reason)) {
    summary += coverage_of(finding) + remedy_for(finding);
  } else if (finding.reason == InconclusiveReason::nothing_tested) {
    summary += ": " + what_was_missing(outcome.name);
  } else if (finding.reason == InconclusiveReason::no_proof) {
    summary += ". No run breaks it with " + bounds_of(scenario, finding.clients) +
               ". Set clients.count to check a larger number.";
  } else {
    summary += summary.ends_with('.') ? "" : ".";
    if (finding.states > 0) summary += " `locksim simulate` can still look for a violation.";
  }
  outcome.summary = summary;
  outcome.reason = finding.reason;
  outcome.runs = finding.runs;
}

}  // namespace

bool hit_limit(std::optional<InconclusiveReason> reason) {
  return reason == InconclusiveReason::time_limit || reason == InconclusiveReason::memory_limit ||
         reason == InconclusiveReason::state_limit || reason == InconclusiveReason::interrupted;
}

std::string cause_of(const Finding& finding) {
  switch (finding.reason.value_or(InconclusiveReason::diverged)) {
    case InconclusiveReason::time_limit:
      return "the time limit was reached";
    case InconclusiveReason::memory_limit:
      return "the memory limit was reached";
    case InconclusiveReason::state_limit:
      return "the limit on states was reached";
    case InconclusiveReason::interrupted:
      return "the search was interrupted";
    case InconclusiveReason::cap:
      return "some runs were cut short: " + finding.detail;
    case InconclusiveReason::approximation:
      return "an approximation gave a counterexample that did not replay";
    case InconclusiveReason::nothing_tested:
      return "nothing was tested";
    case InconclusiveReason::only_simulated:
      return "random runs prove nothing";
    case InconclusiveReason::no_proof:
      return "there is no proof for any number of clients: " + finding.detail;
    case InconclusiveReason::diverged:
      break;
  }
  return "there is no verdict: " + finding.detail;
}

void set_evidence(Property& outcome, const Evidence& evidence) {
  static_cast<Evidence&>(outcome) = evidence;
  outcome.summary = evidence.headline_and_cause();
}

Property outcome_of(const Scenario& scenario, const std::string& property, const Finding& finding) {
  const auto expected = scenario.expect_violation.find(property);
  const bool race = expected != scenario.expect_violation.end() && expected->second;
  Property outcome{.name = property,
                   .verdict = finding.verdict,
                   .expected = race ? Verdict::violated : Verdict::holds,
                   .clients = finding.clients};
  if (finding.verdict == Verdict::holds) {
    describe_proof(outcome, scenario, finding);
  } else if (finding.verdict == Verdict::inconclusive) {
    describe_inconclusive(outcome, scenario, finding);
  } else {
    if (finding.runs > 0) outcome.seed = finding.seed;
    set_evidence(outcome, finding.evidence);
  }
  return outcome;
}

}  // namespace locksim::analysis

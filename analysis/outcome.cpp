#include "analysis/outcome.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reports/text.hpp"
#include "sim/text/duration.hpp"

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

std::string bounds_of(const Scenario& scenario) {
  const int attempts = largest(scenario, &ClientGroup::attempts);
  const int rounds = largest(scenario, &ClientGroup::rounds);
  std::string text = count_text(scenario.clients.size(), "client") + " (";
  text += attempts == unlimited ? "any number of attempts" : count_text(attempts, "attempt");
  if (rounds > 1) text += ", " + count_text(rounds, "round");
  text += " each)";
  if (scenario.faults.empty()) return text + " and no fault";
  std::vector<std::string> faults;
  for (const Fault& fault : scenario.faults) faults.push_back(bound_of(fault));
  text += " and at most " + join(faults, ", ");
  if (scenario.max_faults != unlimited) {
    text += fmt::format(" ({} in all)", count_text(scenario.max_faults, "fault"));
  }
  return text;
}

void describe_proof(Json& outcome, const Scenario& scenario, const Finding& finding) {
  std::vector<std::string> idle;
  for (std::size_t i = 0; i < finding.fault_struck.size(); ++i) {
    if (!finding.fault_struck[i]) idle.push_back(scenario.faults.at(i).name);
  }
  outcome["summary"] = "No run breaks it, with " + bounds_of(scenario) + ".";
  outcome["faults_never_struck"] = idle;
}

std::string coverage_of(const Finding& finding) {
  if (finding.runs > 0) return " after " + count_text(finding.runs, "run") + ", with no violation.";
  if (finding.states == 0) return " before anything was covered.";
  std::string text =
      " after " + count_text(finding.states, "state") + ", with no violation so far.";
  if (finding.clients_covered > 0) {
    text +=
        " Every run with up to " + count_text(finding.clients_covered, "client") + " was covered.";
  }
  return text;
}

std::string remedy_for(const Scenario& scenario, const Finding& finding) {
  std::vector<std::string> remedies;
  if (finding.runs == 0) {
    for (const std::string& way : ways_to_shrink(scenario)) remedies.push_back("--set " + way);
    remedies.resize(std::min<std::size_t>(remedies.size(), 2));
  }
  if (finding.shortfall == Shortfall::time_limit) remedies.emplace_back("a longer --time-limit");
  if (finding.shortfall == Shortfall::memory_limit)
    remedies.emplace_back("a larger --memory-limit");
  if (finding.runs == 0) remedies.emplace_back("`locksim simulate`");
  return remedies.empty() ? "" : " Try " + join(remedies, ", or ") + ".";
}

void describe_shortfall(Json& outcome, const Scenario& scenario, const Finding& finding) {
  std::string summary = cause_of(finding);
  summary[0] = static_cast<char>(std::toupper(summary[0]));
  if (hit_limit(finding.shortfall)) {
    summary += coverage_of(finding) + remedy_for(scenario, finding);
  } else if (finding.shortfall == Shortfall::nothing_tested) {
    summary += ". Look at the recipe, and at lock.ttl and clients.timeout beside network.latency.";
  } else {
    summary += summary.ends_with('.') ? "" : ".";
    if (finding.states > 0) summary += " `locksim simulate` can still look for a violation.";
  }
  outcome["summary"] = summary;
  outcome["reason"] = name_of(finding.shortfall);
  if (finding.runs > 0) outcome["runs"] = finding.runs;
}

}  // namespace

std::string name_of(Verdict verdict) {
  if (verdict == Verdict::inconclusive) return "inconclusive";
  return verdict == Verdict::holds ? "holds" : "violated";
}

std::string name_of(Shortfall shortfall) {
  switch (shortfall) {
    case Shortfall::time_limit:
      return "time-limit";
    case Shortfall::memory_limit:
      return "memory-limit";
    case Shortfall::state_limit:
      return "state-limit";
    case Shortfall::interrupted:
      return "interrupted";
    case Shortfall::cap:
      return "cap";
    case Shortfall::approximation:
      return "approximation";
    case Shortfall::nothing_tested:
      return "nothing-tested";
    case Shortfall::only_simulated:
      return "only-simulated";
    case Shortfall::none:
      break;
  }
  return "none";
}

bool hit_limit(Shortfall shortfall) {
  return shortfall == Shortfall::time_limit || shortfall == Shortfall::memory_limit ||
         shortfall == Shortfall::state_limit || shortfall == Shortfall::interrupted;
}

std::string cause_of(const Finding& finding) {
  switch (finding.shortfall) {
    case Shortfall::time_limit:
      return "the time limit was reached";
    case Shortfall::memory_limit:
      return "the memory limit was reached";
    case Shortfall::state_limit:
      return "the limit on states was reached";
    case Shortfall::interrupted:
      return "the search was interrupted";
    case Shortfall::cap:
      return "some runs were cut short: " + finding.detail;
    case Shortfall::approximation:
      return "an approximation gave a counterexample that did not replay";
    case Shortfall::nothing_tested:
      return "no client ever got the lock, so nothing was tested";
    case Shortfall::only_simulated:
      return "random runs prove nothing";
    case Shortfall::none:
      break;
  }
  return "there is no verdict: " + finding.detail;
}

std::vector<std::string> ways_to_shrink(const Scenario& scenario) {
  std::vector<std::string> ways;
  const auto& groups = scenario.groups;
  for (int group = 0; group < std::ssize(groups); ++group) {
    const auto count = std::ranges::count(scenario.clients, group, &ClientSpec::group);
    const auto fewer = std::min<std::ptrdiff_t>(count - 1, 3);
    if (groups.size() == 1 && count > 2) ways.push_back(fmt::format("clients.count={}", fewer));
    if (groups.size() > 1 && count > 1) ways.push_back(fmt::format("clients.{}.count=1", group));
  }
  int faults = 0;
  for (const Fault& fault : scenario.faults) faults += fault.max;
  if (scenario.max_faults != unlimited) faults = std::min(faults, scenario.max_faults);
  if (faults > 1) ways.push_back(fmt::format("max_faults={}", std::min(faults - 1, 2)));
  if (scenario.deployment.nodes > 3) ways.emplace_back("deployment.nodes=3");
  if (largest(scenario, &ClientGroup::rounds) != 1) ways.emplace_back("clients.rounds=1");
  if (largest(scenario, &ClientGroup::attempts) != 1) ways.emplace_back("clients.attempts=1");
  if (scenario.deployment.replicas > 1) ways.emplace_back("deployment.replicas=1");
  if (largest(scenario, &ClientGroup::depth) != 1) ways.emplace_back("clients.depth=1");
  return ways;
}

Json outcome_of(const Scenario& scenario, const std::string& property, const Finding& finding) {
  const auto expected = scenario.expect_violation.find(property);
  const bool race = expected != scenario.expect_violation.end() && expected->second;
  Json outcome{{"verdict", name_of(finding.verdict)},
               {"expected", name_of(race ? Verdict::violated : Verdict::holds)}};
  if (finding.verdict == Verdict::holds) {
    describe_proof(outcome, scenario, finding);
  } else if (finding.verdict == Verdict::inconclusive) {
    describe_shortfall(outcome, scenario, finding);
  } else {
    if (finding.runs > 0) outcome["seed"] = finding.seed;
    outcome.update(finding.evidence);
  }
  return outcome;
}

std::string fruitless_simulation(std::uint64_t first_seed, std::uint64_t runs) {
  return fmt::format(
      "No violation in {} (seeds {} to {}). That is no proof: `locksim check` covers every run.",
      count_text(runs, "random run"), first_seed, first_seed + runs - 1);
}

void judge_properties(std::vector<Subject>& subjects, const Resources& resources,
                      const Search& search) {
  std::vector<Job> jobs;
  for (Subject& subject : subjects) {
    if (!subject.sound()) continue;
    const Scenario& scenario = subject.loaded.value().scenario;
    // Every member exists before a job starts, so that jobs change no shared structure.
    for (const std::string& property : scenario.properties) subject.properties[property] = nullptr;
    for (const std::string& property : scenario.properties) {
      Json& outcome = subject.properties[property];
      jobs.push_back({&subject, property, [&](Checker& checker) {
                        outcome =
                            outcome_of(scenario, property, search(checker, scenario, property));
                      }});
    }
  }
  run_jobs(jobs, resources);
}

void check_properties(std::vector<Subject>& subjects, const Resources& resources) {
  judge_properties(subjects, resources,
                   [](Checker& checker, const Scenario& scenario, const std::string& property) {
                     return checker.check(scenario, property, /*shrink=*/true);
                   });
}

}  // namespace locksim::analysis

#include "analysis/margins/plan.hpp"

#include <algorithm>

#include "analysis/outcome.hpp"

namespace locksim::analysis {
namespace {

void check_baselines(MarginPlan& plan, Checker& checker) {
  const LoadedScenario& design = plan.run->loaded.value();
  const bool faultless = design.scenario.faults.empty();
  plan.without_faults =
      checker.check(design.without_faults().scenario, plan.property, /*shrink=*/true);
  if (faultless) plan.as_written = plan.without_faults;
}

VariantChecker variants_for(const MarginPlan& plan, Checker& checker) {
  return {plan.run->loaded.value(), plan.property, checker, plan.without_faults};
}

void answer(MarginPlan& plan, std::size_t query, Checker& checker, Proofs* proofs) {
  VariantChecker variants = variants_for(plan, checker);
  variants.proofs = proofs;
  plan.margins.at(query) = plan.queries.at(query).ask(variants);
  plan.margins[query].reported.field = plan.queries[query].key;
}

/// The plan of the same design that is about this property, if there is one.
MarginPlan* sibling(std::vector<MarginPlan>& plans, const MarginPlan& plan, PropertyKind kind) {
  const auto found = std::ranges::find_if(plans, [&](const MarginPlan& other) {
    return other.run == plan.run && kind_of_property(other.property) == kind;
  });
  return found == plans.end() ? nullptr : &*found;
}

/// A query about `lease-exclusion` follows the same one about `mutual-exclusion` in one job,
/// to use its proofs.
void plan_queries(std::vector<MarginPlan>& plans, MarginPlan& plan, std::vector<Job>& jobs) {
  plan.margins.resize(plan.queries.size());
  const MarginPlan* strong = sibling(plans, plan, PropertyKind::mutual_exclusion);
  MarginPlan* weak = sibling(plans, plan, PropertyKind::lease_exclusion);
  if (&plan == weak && strong != nullptr) return;
  MarginPlan* follower = &plan == strong ? weak : nullptr;
  for (std::size_t n = 0; n < plan.queries.size(); ++n) {
    jobs.push_back({plan.run, plan.queries[n].key, [&plan, follower, n](Checker& checker) {
                      Proofs proofs;
                      answer(plan, n, checker, &proofs);
                      if (follower != nullptr) answer(*follower, n, checker, &proofs);
                    }});
  }
}

}  // namespace

void find_margins(std::vector<MarginPlan>& plans, const Resources& resources) {
  // The first round has a share of the time, so that one endless search leaves some for the rest.
  Resources first_round = resources;
  first_round.time_limit /= 2;
  std::vector<Job> jobs;
  for (MarginPlan& plan : plans) {
    jobs.push_back(
        {plan.run, plan.property, [&plan](Checker& checker) { check_baselines(plan, checker); }});
    const Scenario& scenario = plan.run->loaded.value().scenario;
    if (scenario.faults.empty()) continue;
    jobs.push_back({plan.run, plan.property, [&plan, &scenario](Checker& checker) {
                      plan.as_written = checker.check(scenario, plan.property, /*shrink=*/true);
                    }});
  }
  run_jobs(jobs, first_round);

  jobs.clear();
  std::vector<std::vector<reports::Margin>> sets(plans.size());
  for (std::size_t i = 0; i < plans.size(); ++i) {
    MarginPlan& plan = plans[i];
    if (!plan.run->ok()) continue;
    plan_queries(plans, plan, jobs);
    if (!plan.wants_fault_sets || plan.as_written.verdict == Verdict::holds) continue;
    jobs.push_back({plan.run, "sets of faults", [&plan, &sets, i](Checker& checker) {
                      VariantChecker variants = variants_for(plan, checker);
                      sets[i] = fault_sets(variants);
                    }});
  }
  run_jobs(jobs, resources);

  for (std::size_t i = 0; i < plans.size(); ++i) {
    const MarginPlan& plan = plans[i];
    if (!plan.run->ok()) continue;
    Property& outcome = plan.run->properties.emplace_back(
        outcome_of(plan.run->loaded.value().scenario, plan.property, plan.as_written));
    std::vector<reports::Margin>& margins = outcome.margins.emplace();
    for (const MarginFinding& margin : plan.margins) {
      // A field may have been asked for twice.
      if (std::ranges::count(margins, margin.reported.field, &reports::Margin::field) == 0)
        margins.push_back(margin.reported);
    }
    margins.insert(margins.end(), sets[i].begin(), sets[i].end());
  }
}

std::vector<MarginQuery> queries_on(const LoadedScenario& design,
                                    const std::vector<std::string>& faults) {
  std::vector<MarginQuery> queries;
  for (const std::string& fault : design.applicable_faults) {
    if (!faults.empty() && std::ranges::count(faults, fault) == 0) continue;
    std::ranges::move(fault_queries(fault), std::back_inserter(queries));
  }
  return queries;
}

}  // namespace locksim::analysis

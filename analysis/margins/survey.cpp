#include "analysis/margins/survey.hpp"

#include <algorithm>

#include "analysis/outcome.hpp"

namespace locksim::analysis {
namespace {

void check_baselines(Survey& survey, Checker& checker) {
  const LoadedScenario& design = survey.subject->loaded.value();
  const bool faultless = design.scenario.faults.empty();
  survey.without_faults =
      checker.check(design.without_faults().scenario, survey.property, /*shrink=*/true);
  if (faultless) survey.as_written = survey.without_faults;
}

Inquiry inquiry_for(const Survey& survey, Checker& checker) {
  return {survey.subject->loaded.value(), survey.property, checker, survey.without_faults};
}

void answer(Survey& survey, std::size_t question, Checker& checker, Proofs* proofs) {
  Inquiry inquiry = inquiry_for(survey, checker);
  inquiry.proofs = proofs;
  survey.margins.at(question) = survey.questions.at(question).ask(inquiry);
}

/// The survey of the same design that is about `property`, if there is one.
Survey* sibling(std::vector<Survey>& surveys, const Survey& survey, const std::string& property) {
  const auto found = std::ranges::find_if(surveys, [&](const Survey& other) {
    return other.subject == survey.subject && other.property == property;
  });
  return found == surveys.end() ? nullptr : &*found;
}

/// A question about `lease-exclusion` follows the same one about `mutual-exclusion` in one job,
/// to use its proofs.
void plan_questions(std::vector<Survey>& surveys, Survey& survey, std::vector<Job>& jobs) {
  survey.margins.resize(survey.questions.size());
  const Survey* strong = sibling(surveys, survey, "mutual-exclusion");
  Survey* weak = sibling(surveys, survey, "lease-exclusion");
  if (&survey == weak && strong != nullptr) return;
  Survey* follower = &survey == strong ? weak : nullptr;
  for (std::size_t n = 0; n < survey.questions.size(); ++n) {
    jobs.push_back(
        {survey.subject, survey.questions[n].key, [&survey, follower, n](Checker& checker) {
           Proofs proofs;
           answer(survey, n, checker, &proofs);
           if (follower != nullptr) answer(*follower, n, checker, &proofs);
         }});
  }
}

}  // namespace

void conduct(std::vector<Survey>& surveys, const Resources& resources) {
  // The first round has a share of the time, so that one endless search leaves some for the rest.
  Resources first_round = resources;
  first_round.time_limit /= 2;
  std::vector<Job> jobs;
  for (Survey& survey : surveys) {
    jobs.push_back({survey.subject, survey.property,
                    [&survey](Checker& checker) { check_baselines(survey, checker); }});
    const Scenario& scenario = survey.subject->loaded.value().scenario;
    if (scenario.faults.empty()) continue;
    jobs.push_back({survey.subject, survey.property, [&survey, &scenario](Checker& checker) {
                      survey.as_written = checker.check(scenario, survey.property, /*shrink=*/true);
                    }});
  }
  run_jobs(jobs, first_round);

  jobs.clear();
  std::vector<std::vector<std::pair<std::string, Margin>>> sets(surveys.size());
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    Survey& survey = surveys[i];
    if (!survey.subject->sound()) continue;
    plan_questions(surveys, survey, jobs);
    if (!survey.wants_fault_sets || survey.as_written.verdict == Verdict::holds) continue;
    jobs.push_back({survey.subject, "sets of faults", [&survey, &sets, i](Checker& checker) {
                      Inquiry inquiry = inquiry_for(survey, checker);
                      sets[i] = fault_sets(inquiry);
                    }});
  }
  run_jobs(jobs, resources);

  for (std::size_t i = 0; i < surveys.size(); ++i) {
    const Survey& survey = surveys[i];
    if (!survey.subject->sound()) continue;
    Json& outcome = survey.subject->properties[survey.property] =
        outcome_of(survey.subject->loaded.value().scenario, survey.property, survey.as_written);
    Json& margins = outcome["margins"] = Json::object();
    for (std::size_t n = 0; n < survey.questions.size(); ++n) {
      margins[survey.questions[n].key] = survey.margins[n].members;
    }
    for (const auto& [key, margin] : sets[i]) margins[key] = margin.members;
  }
}

std::vector<Question> questions_on(const LoadedScenario& design,
                                   const std::vector<std::string>& faults) {
  std::vector<Question> questions;
  for (const std::string& fault : design.applicable_faults) {
    if (!faults.empty() && std::ranges::count(faults, fault) == 0) continue;
    std::ranges::move(fault_questions(fault), std::back_inserter(questions));
  }
  return questions;
}

}  // namespace locksim::analysis

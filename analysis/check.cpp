#include "analysis/check.hpp"

#include <fmt/core.h>

#include "analysis/outcome.hpp"
#include "sim/text/text.hpp"

namespace locksim::analysis {
namespace {

using Search = std::function<Finding(Checker&, const Scenario&, const std::string& property)>;

void judge_properties(std::vector<ScenarioRun>& scenarios, const Resources& resources,
                      const Search& search) {
  std::vector<Job> jobs;
  for (ScenarioRun& run : scenarios) {
    if (!run.ok()) continue;
    const Scenario& scenario = run.loaded.value().scenario;
    run.properties.resize(scenario.properties.size());
    for (std::size_t i = 0; i < scenario.properties.size(); ++i) {
      const std::string& property = scenario.properties[i];
      jobs.push_back({&run, property, [&, i](Checker& checker) {
                        run.properties[i] =
                            outcome_of(scenario, property, search(checker, scenario, property));
                      }});
    }
  }
  run_jobs(jobs, resources);
}

}  // namespace

Document check(std::vector<ScenarioRun>& scenarios, const Resources& resources) {
  judge_properties(scenarios, resources,
                   [](Checker& checker, const Scenario& scenario, const std::string& property) {
                     return checker.check(scenario, property, /*shrink=*/true);
                   });
  return document_of(AnalysisKind::check, scenarios);
}

Document simulate(std::vector<ScenarioRun>& scenarios, reports::Seeds seeds,
                  const Resources& resources) {
  judge_properties(
      scenarios, resources,
      [seeds](Checker& checker, const Scenario& scenario, const std::string& property) {
        return checker.simulate(scenario, property, seeds.first, seeds.runs);
      });
  Document document = document_of(AnalysisKind::simulate, scenarios);
  set_seeds(document, seeds);
  return document;
}

void set_seeds(Document& document, reports::Seeds seeds) {
  document.seeds = seeds;
  for (Result& result : document.results) {
    for (Property& property : result.properties) {
      if (!property.only_simulated()) continue;
      property.summary = fmt::format(
          "No violation in {} (seeds {} to {}). That is no proof: `locksim check` covers every "
          "run.",
          count_text(seeds.runs, "random run"), seeds.first, seeds.first + seeds.runs - 1);
    }
  }
}

}  // namespace locksim::analysis

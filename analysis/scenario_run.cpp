#include "analysis/scenario_run.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/version.hpp"
#include "models/errors.hpp"
#include "reports/json/json.hpp"

namespace locksim::analysis {

Result result_of(const ScenarioRun& run) {
  Result result{run.name, run.file, run.error, run.error_is_internal};
  if (!run.ok()) return result;
  const LoadedScenario& loaded = run.loaded.value();
  result.scenario = reports::read_saved_scenario(loaded.saved());
  result.defaults = loaded.defaults;
  result.assumptions = loaded.assumptions;
  result.faults_not_tried = loaded.faults_not_tried;
  result.properties = run.properties;
  result.stats = run.stats;
  result.stats.seconds = std::floor(run.stats.seconds * 1e6) / 1e6;
  return result;
}

Document document_of(AnalysisKind command, const std::vector<ScenarioRun>& scenarios) {
  Document document{version, command};
  for (const ScenarioRun& run : scenarios) document.results.push_back(result_of(run));
  return document;
}

LoadedScenario scenario_of(const Result& result, const std::string& origin,
                           const LoadOptions& options) {
  if (result.scenario.text.empty()) throw InputError(origin + ": a result lacks its \"scenario\".");
  return load_saved_scenario(nlohmann::ordered_json::parse(result.scenario.text), origin, options);
}

}  // namespace locksim::analysis

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/loader/load.hpp"
#include "reports/result.hpp"

namespace locksim::analysis {

using reports::AnalysisKind;
using reports::Document;
using reports::Property;
using reports::Result;

/// One scenario on its way to becoming one of a document's `results`.
struct ScenarioRun {
  std::string name;
  std::string file;
  std::optional<LoadedScenario> loaded;  ///< Empty only with an error.
  std::string error;
  bool error_is_internal = false;
  std::vector<Property> properties;
  reports::Stats stats;

  [[nodiscard]] bool ok() const { return error.empty(); }
};

Result result_of(const ScenarioRun& run);
Document document_of(AnalysisKind command, const std::vector<ScenarioRun>& scenarios);

/// The scenario that a result holds. `origin` stands for it in messages. Throws InputError.
LoadedScenario scenario_of(const Result& result, const std::string& origin,
                           const LoadOptions& options = {});

}  // namespace locksim::analysis

#pragma once

#include <string>
#include <vector>

#include "analysis/margins/query.hpp"

namespace locksim::analysis {

/// The queries about one property of one design, and then their answers.
struct MarginPlan {
  ScenarioRun* run = nullptr;
  std::string property;
  std::vector<MarginQuery> queries;
  bool wants_fault_sets = false;

  Finding as_written;
  Finding without_faults;
  std::vector<MarginFinding> margins;  ///< One for each query.
};

/// Answers every query, and fills in each scenario's `properties` with verdicts and margins.
/// A design's two exclusion properties must have the same queries.
void find_margins(std::vector<MarginPlan>& plans, const Resources& resources);

/// The queries for those of `faults` that can strike the design; for all that can, if it is
/// empty.
std::vector<MarginQuery> queries_on(const LoadedScenario& design,
                                    const std::vector<std::string>& faults);

}  // namespace locksim::analysis

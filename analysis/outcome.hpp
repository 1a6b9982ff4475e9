#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/scenario_run.hpp"
#include "analysis/verify.hpp"

// A finding as a result shows it: one member of `properties`.

namespace locksim::analysis {

/// Whether more time or memory might have brought a verdict.
bool hit_limit(std::optional<InconclusiveReason> reason);

/// Why there is no verdict, as a clause: "the time limit was reached".
std::string cause_of(const Finding& finding);

/// Sets the summary too.
void set_evidence(Property& outcome, const Evidence& evidence);

Property outcome_of(const Scenario& scenario, const std::string& property, const Finding& finding);

}  // namespace locksim::analysis

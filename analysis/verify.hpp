#pragma once

#include "analysis/finding.hpp"

#include "models/scenario/scenario.hpp"
#include "reports/result.hpp"
#include "sim/limits.hpp"

// Joins the world to the engine, for one property of one scenario. Calls share nothing, so any
// number may run at once. Each throws InputError for a mistake in a program.

namespace locksim::analysis {

/// With `shrink` off a violation is still replayed, but no time goes into making its trace short.
Finding check_property(const Scenario& scenario, const std::string& property,
                       const sim::Limits& limits, bool shrink = true);

/// One run for each seed from `first_seed` on, up to the first that breaks the property.
/// The finding does not depend on the number of threads.
Finding simulate_property(const Scenario& loaded, const std::string& property,
                          std::uint64_t first_seed, std::uint64_t runs, const sim::Limits& limits);

/// Runs a saved schedule again. If it does not end in the violation, the finding is inconclusive
/// and `detail` names the step at which it went another way.
Finding replay_schedule(const Scenario& scenario, const std::string& property,
                        const sim::Schedule& schedule);

}  // namespace locksim::analysis

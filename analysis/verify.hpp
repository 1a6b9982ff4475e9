#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/scenario/scenario.hpp"
#include "reports/result.hpp"
#include "sim/limits.hpp"

// Joins the world to the engine, for one property of one scenario. Calls share nothing, so any
// number may run at once. Each throws InputError for a mistake in a program.

namespace locksim::analysis {

using reports::Evidence;
using reports::InconclusiveReason;
using reports::Verdict;

struct Finding {
  Verdict verdict = Verdict::inconclusive;
  std::optional<InconclusiveReason> reason;
  std::string detail;              ///< For a cap: which, with the Lua line.
  Evidence evidence;               ///< For a violation.
  std::vector<bool> fault_struck;  ///< For each of the scenario's faults, if the property holds.
  /// After a limit: every run in which at most this many clients start has been covered.
  int clients_covered = 0;
  std::uint64_t states = 0;
  std::uint64_t runs = 0;    ///< Simulation only.
  std::uint64_t events = 0;  ///< Simulation only.
  std::uint64_t seed = 0;    ///< Simulation only: the first seed whose run broke the property.
};

/// With `shrink` off a violation is still replayed, but no time goes into making its trace short.
Finding check_property(const Scenario& scenario, const std::string& property,
                       const sim::Limits& limits, bool shrink = true);

/// One run for each seed from `first_seed` on, up to the first that breaks the property.
/// The finding does not depend on the number of threads.
Finding simulate_property(const Scenario& scenario, const std::string& property,
                          std::uint64_t first_seed, std::uint64_t runs, const sim::Limits& limits);

/// Runs a saved schedule again. If it does not end in the violation, the finding is inconclusive
/// and `detail` names the step at which it went another way.
Finding replay_schedule(const Scenario& scenario, const std::string& property,
                        const sim::Schedule& schedule);

}  // namespace locksim::analysis

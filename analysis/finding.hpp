#pragma once

#include "models/scenario/scenario.hpp"
#include "reports/result.hpp"
#include "sim/search.hpp"

namespace locksim::analysis {

using reports::Evidence;
using reports::InconclusiveReason;
using reports::Verdict;

/// What a search, a simulation or a replay says of one property.
struct Finding {
  Verdict verdict = Verdict::inconclusive;
  std::optional<InconclusiveReason> reason;
  /// For a cap: which, with the Lua line. Else why there is no proof for any number of clients.
  std::string detail;
  Evidence evidence;               ///< For a violation.
  std::vector<bool> fault_struck;  ///< For each of the scenario's faults, if the property holds.
  /// As Property::clients.
  int clients = 0;
  std::vector<std::string> multipliers;  ///< After a limit: what makes the states so many.
  std::uint64_t states = 0;
  std::uint64_t runs = 0;    ///< Simulation only.
  std::uint64_t events = 0;  ///< Simulation only.
  std::uint64_t seed = 0;    ///< Simulation only: the first seed whose run broke the property.
};

/// Nothing unless a limit stopped the search.
std::optional<InconclusiveReason> reason_for(sim::Stop stop);
bool is_tested(std::uint64_t coverage);
void note_coverage(Finding& finding, const Scenario& scenario, std::uint64_t coverage);

}  // namespace locksim::analysis

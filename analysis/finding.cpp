#include "analysis/finding.hpp"

#include "models/system/model.hpp"

namespace locksim::analysis {

std::optional<InconclusiveReason> reason_for(sim::Stop stop) {
  switch (stop) {
    case sim::Stop::time_limit:
      return InconclusiveReason::time_limit;
    case sim::Stop::memory_limit:
      return InconclusiveReason::memory_limit;
    case sim::Stop::state_limit:
      return InconclusiveReason::state_limit;
    case sim::Stop::interrupted:
      return InconclusiveReason::interrupted;
    default:
      return std::nullopt;
  }
}

bool is_tested(std::uint64_t coverage) {
  return (coverage & property_tested) != 0 && (coverage & property_blind) == 0;
}

void note_coverage(Finding& finding, const Scenario& scenario, std::uint64_t coverage) {
  for (std::size_t fault = 0; fault < scenario.faults.size(); ++fault) {
    finding.fault_struck.push_back((coverage >> fault & 1U) != 0);
  }
}

}  // namespace locksim::analysis

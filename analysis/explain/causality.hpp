#pragma once

#include <set>
#include <vector>

#include "analysis/explain/run_log.hpp"

namespace locksim::explain {

struct Causality {
  std::vector<std::set<Index>> causes;  ///< For each record, those that directly led to it.
  std::vector<bool> causal;             ///< Whether it is in the last record's causal past.
};

/// The last record is the violation, and follows from `cited`.
Causality find_causality(const RunLog& log, const std::set<Index>& cited);

}  // namespace locksim::explain

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/margins/variant_checker.hpp"

namespace locksim::analysis {

/// One margin to find.
struct MarginQuery {
  std::string key;     ///< In `margins`: "faults.pause.up_to".
  std::string column;  ///< In a comparison: "pause".
  std::function<MarginFinding(VariantChecker&)> ask;
};

/// What the design survives of one kind of fault, with the file's other faults left out.
std::vector<MarginQuery> fault_queries(const std::string& fault);

/// Where the verdict turns as one duration or range changes and all else stays as written.
MarginQuery field_query(const TimeField& field, std::string key);
/// The longest safe work and the shortest safe TTL.
std::vector<MarginQuery> setting_queries(const LoadedScenario& design);
/// For `availability`: how long the lock can be out of reach after a client's crash.
MarginQuery outage_query();

/// The smallest sets of the file's faults that break the property only together.
std::vector<reports::Margin> fault_sets(VariantChecker& variants);

}  // namespace locksim::analysis

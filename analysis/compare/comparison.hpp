#pragma once

#include <string>
#include <vector>

#include "analysis/jobs.hpp"

namespace locksim::analysis {

/// The columns of a comparison. They are chosen from all the designs, before any sharding.
struct Columns {
  std::vector<std::string> faults;
  bool as_written = false;  ///< A column for all of each file's faults together.
};

/// For the faults that are `wanted`; else those that a design lists; else all that can strike one.
Columns columns_for(const std::vector<Subject>& designs, const std::vector<std::string>& wanted);

/// The whole document: a result for each design, followed by one for each of its cells' traces.
Json compare(std::vector<Subject>& designs, const Columns& columns, const Resources& resources);

/// A comparison cut into one part for each design: `results` and `rows`, with indices from 0.
std::vector<Json> designs_in(const Json& document);
/// Makes such parts the document's results and rows.
void set_designs(Json& document, const std::vector<Json>& designs);

}  // namespace locksim::analysis

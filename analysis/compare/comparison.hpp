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
Columns columns_for(const std::vector<ScenarioRun>& designs,
                    const std::vector<std::string>& wanted);

/// The whole document: a result for each design, followed by one for each of its cells' traces.
Document compare(std::vector<ScenarioRun>& designs, const Columns& columns,
                 const Resources& resources);

/// One design's part of a document. Its rows count results from its own, which is the first.
struct DesignPart {
  std::vector<Result> results;
  std::vector<reports::ComparisonRow> rows;
};

/// Without a comparison, each result is a part.
std::vector<DesignPart> parts_of(const Document& document);
void append_part(Document& document, const DesignPart& part);

}  // namespace locksim::analysis

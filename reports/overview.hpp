#pragma once

#include <string>
#include <vector>

#include "reports/result.hpp"

// The tables that sum a document up, for the page and the picture. Nothing here is escaped.

namespace locksim::reports {

struct OverviewCell {
  Cell cell;
  std::string property;  ///< The part of `cell.result` that it leads to; empty for all of it.
};

struct Overview {
  std::string title;
  std::vector<std::string> headings;
  std::vector<std::vector<OverviewCell>> rows;  ///< Each has an entry for each heading.
};

constexpr std::string_view comparison_key =
    "Red: the fault can break the property. Where its size matters, the cell gives the limit.";

/// Designs against faults: a table for each property.
std::vector<Overview> comparison_overviews(const Document& document);
/// A row for each scenario, those that need attention first.
Overview index_overview(const Document& document);
Overview margins_overview(const Property& property);

/// Surprises, then other violations, then what is undecided, then what holds.
std::vector<const Property*> by_urgency(const Result& result);

}  // namespace locksim::reports

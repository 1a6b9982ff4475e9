#pragma once

#include <string>
#include <vector>

#include "reports/result.hpp"
#include "reports/rows.hpp"

// What every format says in the same words. Nothing here is escaped.

namespace locksim::reports {

struct AssumptionGroup {
  std::string topic;                  ///< "clients"
  std::vector<std::string> settings;  ///< "count=3", and "attempts=1*" for a default.
};
std::vector<AssumptionGroup> group_assumptions(const Result& result);

/// "as expected", "expected to be violated", or nothing for what goes without saying.
std::string expectation_text(const Property& property);
/// The headline and the cause, or else the summary.
std::string outcome_text(const Property& property);
/// Whether the property has anything to show but margins.
bool has_story(const Property& property);
/// What the marks and columns of these rows mean, in short phrases.
std::vector<std::string> legend(const Property& property, const std::vector<Row>& rows);
std::string margin_text(const Margin& margin);
/// A line for each fix, or one that says that none holds.
std::vector<std::string> fix_texts(const std::vector<Fix>& fixes);
std::string cell_text(const Cell& cell);
/// "Searched 1,234 states." Without the time, so that the same input gives the same bytes.
std::string effort_text(const Stats& stats);

struct Tally {
  std::size_t expected = 0;
  std::size_t surprising = 0;
  std::size_t inconclusive = 0;
  std::size_t unreadable = 0;

  void add(const Result& result);
};
/// "12 scenarios: 20 verdicts as expected, 1 not."
std::string totals_text(const Document& document);

}  // namespace locksim::reports

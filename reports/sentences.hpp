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
/// " (as expected, seed 17)", or nothing.
std::string verdict_notes(const Property& property);
/// The headline and the cause, or else the summary.
std::string outcome_text(const Property& property);
/// Whether there is a trace to show.
bool has_story(const Property& property);
bool has_trace(const Document& document);
/// In the order of the rows.
std::vector<std::string> compared_properties(const Comparison& comparison);
/// The violation that a cell leads to, if any.
const Property* evidence_for(const Document& document, const ComparisonRow& row, const Cell& cell);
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
  std::size_t unbroken = 0;  ///< Simulated to the end without a violation.
  std::size_t unreadable = 0;

  void add(const Result& result);
};
/// "12 scenarios: 20 verdicts as expected, 1 not."
std::string totals_text(const Document& document);

}  // namespace locksim::reports

#pragma once

#include <string>
#include <vector>

#include "reports/result.hpp"

// A trace as a table of rows that a person can read.

namespace locksim::reports {

enum class Mark { none, fault, violation };

struct Row {
  /// The steps that the row stands for, in order. Every step is in exactly one row.
  std::vector<std::size_t> steps;
  /// The step that gives the row its place and its time. It increases from row to row.
  std::size_t anchor = 0;
  Millis at = 0;
  std::string who;  ///< "A", "r1-r3", "r1,r4".
  std::string text;
  Mark mark = Mark::none;
  bool causal = true;
  bool summary = false;  ///< The text only counts the steps: a loop's turns, or steps left out.
  /// If the wait before this row is long: "29.999 s pass; A's lease ends at 29.698".
  std::string gap;
  /// Afterwards, whose grant each server stores: "A A .". A server that is down is "x".
  std::string keys;
  /// Afterwards, who believes that they hold the lock: "A? B". "?" is a lease that has run out.
  std::string trusts;
};

/// A request's journey is one row, and so is the same thing happening on several servers, or a
/// loop's repetitions. Faults and a server that differs are never folded away. With `verbose`,
/// each step is a row.
std::vector<Row> fold_trace(const Property& property, bool verbose);

/// A wait longer than this is a gap.
Millis gap_threshold(const Property& property);

}  // namespace locksim::reports

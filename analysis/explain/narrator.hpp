#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/explain/run_log.hpp"

namespace locksim::explain {

struct Explanation {
  std::string headline;  ///< What broke.
  std::string label;     ///< The same in a few words.
  std::string cause;
  std::set<Index> cited;  ///< The records that the cause speaks of.
};

/// Builds a cause sentence by sentence, and keeps track of the records that it has used, so that no
/// fault goes unmentioned.
class Narrator {
 public:
  explicit Narrator(const RunLog& run) : log(run), now(run.size() - 1) {}

  const RunLog& log;
  const Index now;  ///< The violation.

  /// Adds a sentence; this supplies its capital and its full stop.
  void say(const std::string& sentence);
  const Record& cite(Index index);
  /// Cites a record and gives its time: "10.001 s".
  std::string when(Index index);
  /// Cites a request and names it: "DEL".
  std::string label(Index index);
  /// A client's name, or "the new client" for the one that tests availability.
  [[nodiscard]] std::string who(const std::string& client) const;
  /// Cites a fault and gives a clause: "A paused for 4.8 s".
  std::string fault(Index index);
  /// Clauses for the faults in [start, end) that have not been cited and that pass a test.
  template <class Test>
  std::vector<std::string> faults(Index start, Index end, Test test) {
    std::vector<std::string> clauses;
    for (Index index = start; index < end; ++index) {
      if (untold_fault(index) && test(log[index])) clauses.push_back(fault(index));
    }
    return clauses;
  }

  Explanation finish(std::string headline, std::string label) &&;

 private:
  [[nodiscard]] std::string capitalised(std::string sentence) const;
  [[nodiscard]] bool untold_fault(Index index) const;
  std::string partition_clause(Index index);
  std::string crash_clause(Index index);

  std::string cause_;
  std::set<Index> cited_;
};

}  // namespace locksim::explain

#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "reports/result.hpp"

namespace locksim::reports {

/// Follows a trace: whose grants the servers store, and which clients believe that they hold a
/// lock.
class Ownership {
 public:
  explicit Ownership(const Property& property);

  void apply(const TraceStep& step);

  /// A cell for each server: "A A .". With several locks a cell is "A/B", in the order of `locks`.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] std::string trusts(Millis now) const;
  /// "A's lease ends at 29.698", for each that ends unannounced in this time.
  [[nodiscard]] std::vector<std::string> leases_ending(Millis after, Millis until) const;

  [[nodiscard]] const std::vector<std::string>& servers() const { return servers_; }
  [[nodiscard]] const std::vector<std::string>& locks() const { return locks_; }

 private:
  struct Belief {
    std::optional<Millis> until;
    bool lost = false;
  };

  [[nodiscard]] std::string cell(const std::vector<HeldKey>& keys) const;

  std::vector<std::string> servers_;
  std::vector<std::string> locks_;
  std::map<std::string, std::vector<HeldKey>> stored_;
  std::set<std::string> down_;
  std::set<std::string> working_;
  std::map<std::string, std::map<std::string, Belief>> beliefs_;  ///< By client, then lock.
};

}  // namespace locksim::reports

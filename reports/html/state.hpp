#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/result.hpp"

namespace locksim::reports::html {

/// Follows a trace and says in words how each actor stands.
class StatePanel {
 public:
  explicit StatePanel(const Property& property) : property_(property) {}

  /// For each actor, a line for each fact that is so after `step`. Steps must not go backwards.
  std::vector<std::string> after(std::size_t step);

 private:
  struct Facts {
    std::string role;
    std::map<std::string, std::string> beliefs;  ///< A client's, by lock.
    std::map<std::string, Millis> leases;
    std::vector<HeldKey> keys;
    Millis clock_offset = 0;
  };

  void apply(const TraceStep& step);
  [[nodiscard]] std::string describe(const Actor& actor, std::size_t step);

  const Property& property_;
  std::map<std::string, Facts> facts_;
  std::size_t applied_ = 0;
};

}  // namespace locksim::reports::html

#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/loader/load.hpp"

namespace locksim::analysis {

/// A change that may prevent a violation. fixes.json lists them, and explains the fields.
struct FixCandidate {
  using Conditions = std::map<std::string, std::vector<std::string>>;

  std::string text;
  std::vector<std::string> set;
  std::string longer;
  Conditions when;
  Conditions unless;
  std::vector<std::string> properties;

  [[nodiscard]] bool applies(const LoadedScenario& design, const std::string& property) const;
};

const std::vector<FixCandidate>& fix_candidates();

}  // namespace locksim::analysis

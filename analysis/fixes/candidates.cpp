#include "analysis/fixes/candidates.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace locksim {
const std::map<std::string_view, std::string_view>& fix_files();
}

namespace locksim::analysis {
namespace {

std::vector<FixCandidate> read_candidates() {
  using Texts = std::vector<std::string>;
  std::vector<FixCandidate> candidates;
  for (const auto& entry : nlohmann::json::parse(fix_files().at("fixes.json"), nullptr, true,
                                                 /*ignore_comments=*/true)) {
    candidates.push_back({entry.at("text"), entry.value("set", Texts()), entry.value("longer", ""),
                          entry.value("when", FixCandidate::Conditions()),
                          entry.value("unless", FixCandidate::Conditions()),
                          entry.value("for", Texts())});
  }
  return candidates;
}

}  // namespace

bool FixCandidate::applies(const LoadedScenario& design, const std::string& property) const {
  // An empty list of values matches any.
  const auto is_met = [&design](const Conditions::value_type& condition) {
    const auto& [field, values] = condition;
    const auto given = std::ranges::find(design.assumptions, field, &Assumption::field);
    return given != design.assumptions.end() &&
           (values.empty() || std::ranges::count(values, given->value) > 0);
  };
  if (!std::ranges::all_of(when, is_met) || std::ranges::any_of(unless, is_met)) return false;
  return properties.empty() ? kind_of_property(property) != PropertyKind::availability
                            : std::ranges::count(properties, property) > 0;
}

const std::vector<FixCandidate>& fix_candidates() {
  static const std::vector<FixCandidate> candidates = read_candidates();
  return candidates;
}

}  // namespace locksim::analysis

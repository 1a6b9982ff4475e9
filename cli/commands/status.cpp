#include "cli/commands/status.hpp"

#include <algorithm>
#include <array>

namespace locksim::cli {
namespace {

using reports::AnalysisKind;
using reports::ReplayOutcome;
using reports::Verdict;

ExitStatus status_of_property(AnalysisKind command, const reports::Property& property) {
  if (command == AnalysisKind::replay) {
    if (property.replayed == ReplayOutcome::differently) return ExitStatus::surprise;
    return property.replayed == ReplayOutcome::in_part ? ExitStatus::inconclusive
                                                       : ExitStatus::expected;
  }
  if (property.verdict == Verdict::inconclusive) {
    return property.only_simulated() ? ExitStatus::expected : ExitStatus::inconclusive;
  }
  if (command == AnalysisKind::margins || command == AnalysisKind::compare) {
    const bool gap = std::ranges::count(property.margins_found(), Verdict::inconclusive,
                                        &reports::Margin::verdict) > 0;
    return gap ? ExitStatus::inconclusive : ExitStatus::expected;
  }
  return property.surprising() ? ExitStatus::surprise : ExitStatus::expected;
}

}  // namespace

ExitStatus worse(ExitStatus a, ExitStatus b) {
  constexpr std::array order{ExitStatus::expected, ExitStatus::inconclusive, ExitStatus::surprise,
                             ExitStatus::bad_input, ExitStatus::internal_fault};
  return *std::max(std::ranges::find(order, a), std::ranges::find(order, b));
}

ExitStatus status_of(const reports::Document& document) {
  ExitStatus status = ExitStatus::expected;
  for (const reports::Result& result : document.results) {
    if (!result.error.empty()) {
      status = worse(status,
                     result.error_is_internal ? ExitStatus::internal_fault : ExitStatus::bad_input);
    }
    for (const reports::Property& property : result.properties) {
      status = worse(status, status_of_property(document.command, property));
    }
  }
  return status;
}

}  // namespace locksim::cli

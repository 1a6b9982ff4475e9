#include "cli/commands/status.hpp"

#include <algorithm>
#include <array>

#include "analysis/subject.hpp"

namespace locksim::cli {

using namespace analysis;
namespace {

bool undecided(const Json& judged) {
  return judged.contains("verdict") && judged["verdict"] == "inconclusive";
}

ExitStatus status_of_outcome(const std::string& command, const Json& outcome) {
  if (command == "replay") {
    const std::string replayed = outcome.value("replayed", "");
    if (replayed == "differently") return ExitStatus::surprise;
    return replayed == "in-part" ? ExitStatus::inconclusive : ExitStatus::expected;
  }
  if (undecided(outcome)) {
    const bool ran_to_the_end = outcome.value("reason", "") == "only-simulated";
    return ran_to_the_end ? ExitStatus::expected : ExitStatus::inconclusive;
  }
  if (command == "margins" || command == "compare") {
    const Json margins = outcome.value("margins", Json::object());
    const bool gap = std::any_of(margins.begin(), margins.end(), undecided);
    return gap ? ExitStatus::inconclusive : ExitStatus::expected;
  }
  const bool as_expected = outcome.at("verdict") == outcome.value("expected", "holds");
  return as_expected ? ExitStatus::expected : ExitStatus::surprise;
}

}  // namespace

ExitStatus worse(ExitStatus a, ExitStatus b) {
  constexpr std::array order{ExitStatus::expected, ExitStatus::inconclusive, ExitStatus::surprise,
                             ExitStatus::bad_input, ExitStatus::internal_fault};
  return *std::max(std::ranges::find(order, a), std::ranges::find(order, b));
}

ExitStatus status_of(const Json& document) {
  const std::string command = document.at("command");
  ExitStatus status = ExitStatus::expected;
  for (const Json& result : document.at("results")) {
    if (result.contains("error")) {
      const bool internal = result.contains("internal");
      status = worse(status, internal ? ExitStatus::internal_fault : ExitStatus::bad_input);
      continue;
    }
    for (const Json& outcome : result.at("properties")) {
      status = worse(status, status_of_outcome(command, outcome));
    }
  }
  return status;
}

}  // namespace locksim::cli

#pragma once

#include <map>
#include <set>
#include <stdexcept>

#include "models/redis/state.hpp"
#include "models/scenario/scenario.hpp"
#include "reports/result.hpp"

namespace locksim::confirm {

/// A trace that real Redis servers cannot play. The text says why.
struct NotPlayable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using reports::TraceStep;

/// A saved trace, vetted: it sends only commands that are modelled, and its scripts name nothing
/// that could reach beyond them.
struct ConfirmPlan {
  std::vector<TraceStep> steps;
  std::vector<std::string> masters;
  std::vector<std::string> replicas;  ///< Of the first master, at the start.
  bool cluster = false;
  bool waits_for_aof = false;
  double drift_rate = 0;
  std::set<std::pair<std::string, std::int64_t>> waiting;  ///< Servers and connections with a WAIT.
  std::map<std::int64_t, std::size_t> answers;  ///< For each request, the step that answers it.
};

/// Throws NotPlayable.
ConfirmPlan plan_confirmation(const Scenario& scenario, const std::vector<TraceStep>& steps);

}  // namespace locksim::confirm

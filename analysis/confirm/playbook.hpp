#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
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

/// A step of a trace, with the members that reports have no use for.
struct Move : reports::Step {
  Value reply;
  bool wrote = false;
  std::int64_t connection = -1;
  std::optional<std::size_t> copies;
};

/// A saved trace, vetted: it sends only commands that are modelled, and its scripts name nothing
/// that could reach beyond them.
struct Playbook {
  std::vector<Move> moves;
  std::vector<std::string> masters;
  std::vector<std::string> replicas;  ///< Of the first master, at the start.
  bool cluster = false;
  bool waits_for_aof = false;
  double drift_rate = 0;
  std::set<std::pair<std::string, std::int64_t>> waiting;  ///< Servers and connections with a WAIT.
  std::map<std::int64_t, std::size_t> answers;  ///< For each request, the move that answers it.
};

/// `trace` is the JSON from which `steps` were read. Throws NotPlayable.
Playbook read_playbook(const Scenario& scenario, const std::vector<reports::Step>& steps,
                       const nlohmann::ordered_json& trace);

}  // namespace locksim::confirm

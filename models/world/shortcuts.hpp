#pragma once

#include <functional>

#include "models/world/action_pattern.hpp"
#include "models/world/event_key.hpp"
#include "models/world/state.hpp"

namespace locksim::world {

/// Something that programs may do, and for which the state must keep more.
enum class Feature : std::uint8_t {
  client_wall_clock,
  server_wall_clock,
  shared_monotonic_time,  ///< A reading leaves its process.
  expiry_dates,           ///< A program reads when a key expires.
  named_nodes,
  blocking_commands,
  waits_for_replicas,
  calls_bound_to_connection,
};

/// The points at which the rules let work be left out. As they stand here, none is.
struct Shortcuts {
  /// Whether the state keeps what only this feature needs.
  std::function<bool(Feature)> keeps = [](Feature) { return true; };
  /// A program is about to use the feature. May throw sim::StartOver.
  std::function<void(Feature)> require = [](Feature) {};

  std::function<bool(int client, const ActionPattern& call)> omits_timeout =
      [](int, const ActionPattern&) { return false; };
  /// A server has sent this reply. True if it has been dealt with, and need not travel.
  std::function<bool(int client, std::size_t message)> takes_reply = [](int, std::size_t) {
    return false;
  };
  /// True if the shortcut will say later when the client learns of this broken request.
  std::function<bool(int client, const Message&)> defers_failure = [](int, const Message&) {
    return false;
  };
  /// The server is about to run a request.
  std::function<void(int server)> before_request = [](int) {};
  /// The task has been given an answer that is due later.
  std::function<void(int client, Task&)> runs_ahead = [](int, Task&) {};

  /// Those of these faults that are tried before the task's next act.
  std::function<FaultSet(int client, const Task&, FaultSet)> faults_before_act =
      [](int, const Task&, FaultSet faults) { return faults; };
  /// Events that stand for work that is left out, and may happen at any moment.
  std::function<void(std::vector<sim::Event>&)> add_events = [](std::vector<sim::Event>&) {};
  std::function<void(EventKey)> fire;
  /// Those that are tried at any moment, as events of their own.
  FaultSet faults_as_events = ~FaultSet{0};
  /// True if such a partition is tried only if it cuts a master off from the Sentinels.
  bool partitions_only_from_sentinels = false;
  /// False if streams do not say how far behind a replica is, so that any may be promoted.
  bool ranks_replicas = true;
  /// True if a partition decides whether it cuts a link only once that matters.
  bool defers_cuts = false;
};

}  // namespace locksim::world

#pragma once

#include <array>

#include "models/program/counters.hpp"
#include "models/world/state.hpp"

namespace locksim::world {

/// Redis's own timings, which no scenario sets. Tests shorten them, to try every millisecond.
struct RedisTimings {
  /// From when the Sentinels reach an old master again.
  Range demotion{8000, 20'000};
  Millis fsync_interval = 1000;
  /// A replica whose link broke connects again within this, and resumes where it was.
  Millis reconnection = 1000;
  /// Replicas report once a second, and their lag is judged in whole seconds, once a second.
  Range lag_tolerance{-1000, 2000};
};

inline bool is_append_only(Persistence persistence) {
  return persistence == Persistence::aof_everysec || persistence == Persistence::aof_always;
}

struct RuleOptions {
  /// Counters and loops that keep growing are capped, so that a search can end.
  bool searching = true;
  /// Programs get numbers for times. Needs concrete time.
  bool plain_time = false;
  /// Each group has one more client, which starts only if an observer starts it.
  bool newcomers = false;
  /// For a schedule from format 1 of results. A start by the wall clock leaves no room for a jump,
  /// and a duration that is passed on has no error.
  bool as_format_1 = false;
  RedisTimings redis;
  // For a proof in which a crowd stands for other clients.
  int crowd_counts = 0;  ///< As in RedisOptions.
  Counters* counters = nullptr;
};

struct ClientSetup {
  const ClientGroup* group = nullptr;
  int group_index = 0;
  int process = 0;
  bool alone = true;  ///< In its process.
  bool newcomer = false;
  FaultSet faults = 0;
  std::vector<std::uint8_t> keys;  ///< Indices into Setup::key_names.
};

/// What follows from a scenario, and stays the same in every state.
class Setup {
 public:
  Setup(const Scenario& checked, const RuleOptions& chosen);

  const Scenario& scenario;
  RuleOptions options;

  std::vector<ClientSetup> clients;  ///< The scenario's, then the newcomers.
  int processes = 0;
  std::vector<FaultSet> server_faults;
  std::vector<std::string> key_names;
  int database = nobody;

  FaultSet phased_faults = 0;  ///< Those confined to one phase.
  bool replicated = false;
  bool troubled_servers = false;  ///< They can crash, stall or be cut off.
  bool can_hang = false;          ///< A fault can keep a reply from coming in time.
  bool clock_faults = false;

  template <class... Kinds>
  [[nodiscard]] FaultSet of_kind(Kinds... kinds) const {
    return (by_kind_[static_cast<std::size_t>(kinds)] | ...);
  }

 private:
  void place_clients();
  void sort_faults();

  std::array<FaultSet, 64> by_kind_{};
};

}  // namespace locksim::world

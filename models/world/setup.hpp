#pragma once

#include <array>
#include <atomic>

#include "models/world/model.hpp"

namespace locksim::world {

enum class Watch : std::uint8_t {
  mutual_exclusion,
  lease_exclusion,
  owner_release,
  availability,
  fencing_order,
  fifo_order,
  program,  ///< A property that a program judges itself.
};

/// Things that the programs have been seen to do. Until they are, the state leaves out what only
/// they need.
enum class Habit : std::uint8_t {
  reads_wall_clock = 1,
  picks_nodes = 2,
  blocks = 4,
  waits_for_replicas = 8,
};

/// A set of the scenario's faults, by index.
using FaultSet = std::uint32_t;

struct ClientSetup {
  const ClientGroup* group = nullptr;
  int group_index = 0;
  int process = 0;
  bool alone = true;  ///< In its process.
  bool probe = false;
  FaultSet faults = 0;
  std::vector<std::uint8_t> keys;  ///< Indices into Setup::key_names.
};

/// What follows from a scenario and a property, and stays the same in every state.
class Setup {
 public:
  Setup(const Scenario& checked, std::string watched, const WorldOptions& chosen);

  const Scenario& scenario;
  std::string property;
  WorldOptions options;
  Watch watch = Watch::program;

  std::vector<ClientSetup> clients;  ///< The scenario's, then a probe for each group if needed.
  int processes = 0;
  std::vector<FaultSet> server_faults;
  std::vector<std::string> key_names;
  /// Places among which clients, or servers, may be swapped.
  std::vector<std::vector<int>> client_classes;
  std::vector<std::vector<int>> server_classes;
  int database = -1;
  sim::Millis time_scale = 0;

  FaultSet at_any_moment = 0;  ///< Faults that are events of their own.
  bool replicated = false;
  bool troubled_servers = false;  ///< They can crash, stall or be cut off.
  bool can_hang = false;          ///< A fault can keep a reply from coming in time.
  bool clock_faults = false;
  bool phases_matter = false;
  bool tracks_claims = false;
  bool tracks_holds = false;

  template <class... Kinds>
  [[nodiscard]] FaultSet of_kind(Kinds... kinds) const {
    return (by_kind_[static_cast<std::size_t>(kinds)] | ...);
  }

  [[nodiscard]] bool seen(Habit habit) const {
    return (habits_.load(std::memory_order_relaxed) & static_cast<unsigned>(habit)) != 0;
  }
  /// Throws sim::StartOver the first time.
  void discover(Habit habit);
  void forget_habits();

 private:
  void place_clients();
  void sort_faults();
  void find_classes();
  void find_time_scale();

  std::array<FaultSet, static_cast<std::size_t>(FaultKind::manual_failover) + 1> by_kind_{};
  std::atomic<unsigned> habits_ = 0;
};

}  // namespace locksim::world

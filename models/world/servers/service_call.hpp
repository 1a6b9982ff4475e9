#pragma once

#include "models/world/world.hpp"

// Running a server's service on its data.

namespace locksim::world {

struct ServiceCall {
  Function function = Function::serve;
  int server = 0;
  Term input;               ///< The request, or how far the clock jumps.
  std::uint32_t timer = 0;  ///< An index into the timers of the server's data.
  int client = nobody;
  ConnectionId connection = main_connection;
  Term claim;
};

struct Delivery {
  Ref connection{};
  Term value;
  bool push = false;
};

/// What a service did. Nothing has been changed in the world yet.
struct Served {
  Term data;
  std::optional<Term> reply;
  std::optional<Ref> new_connection;
  bool wrote = false;
  std::optional<ReplicaWait> wait;
  std::vector<Ref> overdue;  ///< Timers that a jump has put in the past.
  std::vector<Delivery> deliveries;
  std::vector<GrantChange> grant_changes;
  std::vector<Checked> checks;
  Reached reached;
};

Served call_service(World& world, const ServiceCall& call);
Service& service_of(World& world, int server);

/// What a replica or a disk would keep of the server's data.
Term snapshot_of(World& world, int server);
/// Makes the server's data, a snapshot, that of a master.
void restore_snapshot(World& world, int server);

}  // namespace locksim::world

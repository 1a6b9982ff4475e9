#pragma once

#include "models/world/world.hpp"

// The streams from a master to its replicas, and the commands that depend on them.

namespace locksim::world {

/// Sends the master's present data to its replicas, as a write by this connection.
void replicate(World& world, int master, int client, ConnectionId connection);
/// Has a replica take all its master's data, if both are running.
void resynchronise(World& world, int replica);
void apply_write(World& world, int replica, std::size_t index);

int connected_replicas(const World& world, int master);
int acknowledged_replicas(World& world, int master, int client, ConnectionId connection,
                          bool on_disk);
/// Whether min-replicas-to-write lets the master write.
bool has_enough_replicas(World& world, int master);

void begin_replica_wait(World& world, int client, std::size_t index, const ReplicaWait& wait);
/// Answers a WAIT if it has what it wants, or if it has `expired`.
void answer_replica_wait(World& world, int client, std::size_t index, bool expired);
void for_each_replica_wait(World& world, int master,
                           const std::function<void(int client, std::size_t index)>& visit);
void review_replica_waits(World& world, int master);

}  // namespace locksim::world

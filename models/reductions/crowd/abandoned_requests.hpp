#pragma once

#include "models/reductions/crowd/knowledge.hpp"
#include "models/world/world.hpp"

// A client that retries for ever can leave any number of requests behind, on connections that it
// has closed. These keep that number finite.

namespace locksim::world {

/// Drops the requests that carry none of the client's live tokens: they might as well be another
/// client's, and so are the crowd's. The crowd has to know what they can do, so a search that
/// `learns` also tries the other way round, and drops all of the client but them. If all views are
/// forgotten, a live token keeps a request only by naming a private key.
void hand_over_requests(World& world, int client, const CrowdKnowledge& knowledge, bool learns);

/// Makes one of closed connections that are alike, and marks it as any number of them.
void merge_alike_connections(World& world, int client);
/// Lets a marked connection leave a copy behind whenever it arrives.
void repeat_merged_connections(World& world);

}  // namespace locksim::world

#pragma once

#include "models/reductions/crowd/knowledge.hpp"
#include "models/reductions/reductions.hpp"

// Leaves out: all clients but one or two. A crowd stands for the others, however many they are.
//
// Clients meet only in the shared part of a server's data, its *view* (redis/sharing.hpp), and in
// what they publish. A client *owns* the tokens that it has made and may still use. Then:
//
// - A view that holds no followed client's token is forgotten. When a request arrives, it may be
//   any view that has been seen, with any times, and with any tokens but those.
// - A view that holds one changes by the followed clients' requests and its timers, and at any
//   moment by a *move*: a change that a client has been seen to make to such a view, when the token
//   was not its own.
// - A task that waits for a message may get any that has been published.
//
// The views, moves and messages are *learnt* by following one client of each group beside the
// crowd, again and again until nothing new is seen.
//
// Sound by induction on the length of a real run with any number of clients. Suppose that all its
// steps so far are known. Then what any one or two of its clients have done is a run beside the
// crowd, in which the faults that struck the others are simply left unused. The client that takes
// the next step is like the one that was followed, so that step is known too.
//
// Hence a property that one client judges alone holds if learning never breaks it, and one that
// takes two clients to break holds if no pair beside the crowd does. Learning often shows more, so
// that no pair need be searched: see learning.cpp.
//
// Applies to clients that have a process each, on Redis. Whatever else lets one client reach
// another throws Unprovable. A violation beside the crowd may be false, and is never reported.

namespace locksim::world {

/// What a monitor's interests become.
Interests beside_crowd(Interests interests, const CrowdRole& role);
void add_crowd(const ReducedWorld& reduced, const CrowdRole& role, PropertyKind property);

}  // namespace locksim::world

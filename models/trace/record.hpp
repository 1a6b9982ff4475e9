#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/value/value.hpp"

// What the world notes down while a run is replayed. Everything here is concrete: tokens have names
// such as "A1", and times are numbers.

namespace locksim {

/// Records cut deadlines off here, 292 million years away, so that subtracting a time from one
/// cannot overflow.
inline constexpr Millis farthest_deadline = (Millis{1} << 53) * 1023;

enum class RecordKind {
  // A client. `key` is the lock; `task` is empty for the main task.
  start,  ///< `text` is "probe" for the new client that tests availability.
  attempt,
  failed,
  gave_up,
  granted,  ///< `until` is the end of the lease, if any; `token` the fencing token, if any.
  renewed,  ///< `until`
  lost,
  enter,  ///< `text` is "read" or "write".
  downgrade,
  leave,
  releasing,
  finish,  ///< The main task is over.
  note,    ///< `text`

  // Messages. Each has a number, `message`; `peer` is the other end.
  send,     ///< A client sends `command` on `connection`. A broadcast is one record for each node.
  execute,  ///< A server runs the `command` of `message`. `wrote` if it joins the replication
            ///< stream.
  refuse,   ///< A server does not run `message` (error-reply, CLUSTERDOWN). An `answer` follows.
  answer,   ///< A server sends `reply` as a new `message`, in answer to `request`.
  push,     ///< A server sends `reply` as a new `message` that nobody asked for, on `connection`.
  receive,  ///< `message` reaches a client, with `reply`.
  drop,     ///< `message` will never arrive; `text` says why. `actor` is where it was going.
  hold,     ///< `message` waits for a partition to heal or a stall to end.
  delay,    ///< The fault: `message` takes `amount` longer.
  timeout,  ///< The client gives up on `request` and closes `connection`; `text` says why.
  close,    ///< A server sees `connection` close.

  // Servers.
  expire,        ///< A timer fires: a key, a session or a blocked command runs out. `wrote`
  evict,         ///< `wrote`
  replicate,     ///< A replica now has the data of `peer` as it was after record number `request`.
  snapshot,      ///< The disk has the present data, and will get no more before the next crash.
  promote,       ///< A replica becomes the master, in place of `peer`.
  follow,        ///< A replica turns to the new master `peer`. Its data comes with a `replicate`.
  demote,        ///< An old master becomes a replica of `peer`, and closes its connections.
  stop_serving,  ///< A cluster master that is cut off stops serving.

  // Faults. Those that last have `amount`, which may reach past the end of the trace.
  pause,  ///< One record for each client of the process. `task` is "main" or "background" for one.
  resume,
  crash,    ///< A client or a server. `text` is "power loss", or empty.
  restart,  ///< `text` says with what: "empty", "snapshot" or "everything".
  thread_death,
  interrupt,
  stall,
  wake,       ///< The stall is over.
  partition,  ///< A server is about to be cut off from some actors.
  cut,        ///< `peer` (an actor, or "sentinels") is among them, from the partition's start.
  heal,
  clock_jump,  ///< `amount` is signed, as it is for skew.
  clock_skew,
  clock_drift,  ///< This machine's clock drifts; `text` is the most, such as "1%".
  manual_failover,

  quiet,      ///< `recover_within` has passed with nothing happening. No actor.
  violation,  ///< Last. `actor` broke the property, against `peer` if any, on `key`; `text` says
              ///< how.
};

struct HeldKey {
  std::string key;
  std::string value;
  std::vector<std::string> owners;  ///< The clients whose grant it stores.
  std::optional<Millis> expires;    ///< In true time.
  bool operator==(const HeldKey&) const = default;
};

struct Record {
  Millis at = 0;
  RecordKind kind = RecordKind::note;
  std::string actor;
  std::string peer;
  std::string task;
  std::string key;
  std::string text;
  std::string fault;  ///< The fault's name, if this record is one striking.
  int message = -1;
  int request = -1;
  int connection = -1;
  bool wrote = false;
  Value command;
  Value reply;
  std::optional<Millis> amount;
  std::optional<double> token;
  std::optional<Millis> until;
  Millis clock_offset = 0;  ///< How far ahead the actor's wall clock is.
  /// All that the server holds afterwards, on each record that may have changed it.
  std::optional<std::vector<HeldKey>> keys;
};

}  // namespace locksim

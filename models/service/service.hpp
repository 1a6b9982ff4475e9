#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/value/oracle.hpp"

namespace locksim {

/// A WAIT or WAITAOF that may block. The world owns replication, so it gives the reply.
struct ReplicaWait {
  int replicas = 0;
  Millis timeout = 0;  ///< Zero waits for ever.
  bool aof = false;    ///< WAITAOF: the reply is {local, replicas}, and counts fsyncs.
  bool local = false;  ///< WAITAOF asked for the master's own fsync.
};

/// On whose behalf a request runs, in claims: see Host::claim.
struct Claimant {
  struct Place {
    std::string key;
    std::string claim;
  };
  std::string attempt;           ///< As Host::claim.
  std::vector<std::string> own;  ///< All its client's, even one that it is releasing.
  std::vector<Place> places;     ///< Where those that it still holds have been stored.
  std::string connection;        ///< Only of a blocked request, which runs in another's call.
};

/// What a request did to a part of a grant.
struct GrantEffect {
  enum class Kind : std::uint8_t {
    stored,
    counted,    ///< It stepped a counter that seems to be bookkeeping.
    withdrawn,  ///< The owner took the last of it out of the key.
    disturbed,  ///< Another removed, overwrote or re-timed it.
    popped,     ///< Another removed it, and it was an item that names nobody, as a permit is.
    prolonged,  ///< Another stored the same value again, for longer.
  };
  Kind kind = Kind::stored;
  // Two signs that a disturbed part was a waiter's entry.
  bool contended = false;  ///< It was stored while another had a grant.
  bool ordered = false;    ///< It was in a list or a sorted set.
};

/// What a request to Redis did that matters to clients who are not followed.
struct Reach {
  std::string named;    ///< The names of the keys that it looked for, run together.
  std::string changed;  ///< All the text in the keys that it changed, before and after.
  /// One of those held no token, and was no counter that only rose.
  bool changed_unsigned = false;
  std::vector<Value> published;  ///< As subscribers get them.
};

/// What a service may ask of the machine that it runs on, and do to it, during one atomic call.
class Host : public Oracle {
 public:
  /// True time, which does not move during the call. Only differences mean anything.
  virtual Sum now() = 0;
  /// What to add to a true time to get this server's wall clock, in Unix milliseconds.
  /// Ask only when the wall clock shows: a search is cheaper while nobody has.
  virtual Sum clock_offset() = 0;

  /// The mark of a new timer, due at a true time that is not before now. It is live for as long as
  /// the mark is in the service's data. The world moves timers when the wall clock jumps.
  virtual std::string timer(const Sum& due) = 0;
  virtual Sum due(const std::string& timer) = 0;
  /// As the server's own clock measures it.
  virtual Sum time_left(const std::string& timer) { return due(timer) - now(); }
  virtual bool drifts() { return false; }
  /// Whether to keep the wall-clock time for which each timer is set.
  virtual bool keeps_dates() { return false; }
  /// Says that such a time is about to show.
  virtual void shows_date() {}

  /// The token of the calling connection. Keep it in the data only while there is state for it.
  virtual std::string connection() = 0;
  /// Answers the request being served. A request left unanswered blocks its connection.
  virtual void reply(Value value) = 0;
  /// Answers the request that blocks another connection.
  virtual void reply_to(const std::string& connection, Value value) = 0;
  /// Sends a message that no request asked for, such as a pub/sub message or a watch event.
  virtual void push(const std::string& connection, Value value) = 0;

  /// The error with which a write must be refused (NOREPLICAS), if any. Ask just before writing.
  virtual std::optional<std::string> write_refusal() = 0;
  /// Says that the call changed what replicas and disks keep.
  virtual void wrote() = 0;
  virtual int connected_replicas() = 0;
  /// Replicas that have the calling connection's last write from an earlier call.
  virtual int acknowledged_replicas() = 0;
  /// Stands in place of `reply`.
  virtual void wait_for_replicas(ReplicaWait wait) = 0;

  /// A token for the attempt on whose behalf this request takes a lock. Empty if the request is
  /// not part of an acquisition, or if nobody is watching who owns what.
  virtual std::string claim() = 0;
  virtual Claimant claimant() { return {.attempt = claim()}; }
  /// `connection` is as in Claimant.
  virtual void affected_grant(const std::string& key, const std::string& claim, GrantEffect effect,
                              const std::string& connection) = 0;
  /// Called only with RedisOptions::crowd_counts.
  virtual void reached(const Reach& /*reach*/) {}
  /// Says that a check of a property that a workload defines has passed.
  virtual void passed(const std::string& /*property*/) {}
  /// Says that a property that a workload defines is violated, in a sentence that says how.
  virtual void broke(const std::string& property, const std::string& sentence) = 0;
};

/// One thing that a server holds, for traces.
struct Holding {
  std::string key;
  std::string value;                ///< Short, for people.
  std::vector<std::string> claims;  ///< Whose grant it stores: see Host::claim.
  std::string timer;                ///< When it expires, if it does.
  std::optional<Sum> deadline;      ///< The same by the wall clock, in a snapshot.
};

/// A server's behaviour, as pure functions on its data, which starts as nil. Equal states should be
/// equal values, whatever led to them: the search merges only those.
/// A mistake in the request (an unknown command, a Lua error in a script) throws InputError.
class Service {
 public:
  virtual ~Service() = default;

  /// `request` is a table of items: the command's name, then its arguments.
  virtual void serve(Value& data, const Value& request, Host& host) = 0;
  /// Must take the timer's mark out of the data.
  virtual void timer_fired(Value& data, const std::string& timer, Host& host) = 0;
  /// The calling connection has closed.
  virtual void disconnect(Value& data, Host& host) = 0;
  /// Works on snapshots too.
  virtual std::vector<Holding> holdings(const Value& data) = 0;
};

}  // namespace locksim

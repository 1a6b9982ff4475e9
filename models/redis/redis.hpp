#pragma once

#include <memory>

#include "models/service/service.hpp"

namespace locksim {

struct RedisOptions {
  bool cluster = false;      ///< A command's keys must share a slot.
  bool append_only = false;  ///< WAITAOF may ask for a local fsync.
  /// Remember scripts. Off while no program could tell, so that states merge.
  bool script_cache = false;
  bool cap_counters = false;  ///< For a search: endless growth or too many orders throw CapReached.
  /// Above zero if the server has more clients than those that call it: see sharing.hpp. A counter
  /// is then exact only up to this.
  int crowd_counts = 0;
  std::vector<std::string> lock_keys;  ///< For traces, which tell locks from bookkeeping by them.

  [[nodiscard]] bool has_crowd() const { return crowd_counts > 0; }
};

/// A Redis master. Every item of a request is a string. One object serves one thread.
class Redis : public Service {
 public:
  /// What a replica or a disk keeps: the keys, with deadlines as wall-clock times, and no timers,
  /// connections or scripts. The snapshot of no keys is nil.
  virtual Value snapshot(const Value& data, Host& host) = 0;
  /// The data of a master that starts from a snapshot and judges its deadlines by its own clock.
  virtual Value restore(const Value& snapshot, Host& host) = 0;
  /// Called just before the wall clock jumps and the timers move: stored deadlines stay as they
  /// are.
  virtual void pin_deadlines(Value& data, Host& host) = 0;
  /// The server refuses this request without running it, which spoils an open transaction.
  virtual void refuse(Value& data, const Value& request, Host& host) = 0;
  /// Drops the key that this timer would expire. False if the timer is not a key's.
  virtual bool evict(Value& data, const std::string& timer, Host& host) = 0;
};

std::unique_ptr<Redis> make_redis(RedisOptions options);

}  // namespace locksim

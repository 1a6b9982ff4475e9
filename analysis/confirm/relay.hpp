#pragma once

#include "analysis/confirm/real_server.hpp"

namespace locksim::confirm {

/// How far a master's replication stream has come, in bytes.
std::int64_t stream_offset(RealServer& master);

/// Real replication with a valve in it. The replica is pointed at a loopback port, and what the
/// master sends it, from the answer to PSYNC on, waits here until it is released.
class Relay {
 public:
  Relay(RealServer& master, RealServer& replica);

  /// Takes in the master's stream up to `offset`, so that it outlives the master.
  void collect(std::int64_t offset);
  /// Lets the replica apply the stream up to `offset`, and the master learn that it has.
  void release(std::int64_t offset);

 private:
  void shake_hands();
  bool find_stream(const std::string& request);

  RealServer& master_;
  RealServer& replica_;
  Connection to_master_;
  Descriptor to_replica_;
  std::string held_;
  std::size_t preamble_ = 0;  ///< How much of `held_` is the answer to PSYNC and the data set.
  std::int64_t offset_ = 0;   ///< Where in the stream the rest of `held_` begins.
};

}  // namespace locksim::confirm

#pragma once

#include <vector>

#include "analysis/confirm/real_server.hpp"

namespace locksim::confirm {

/// One connection of the model, on a real server. The model mixes replies and pushed messages as
/// RESP3 does; RESP2 needs a further connection for subscriptions, and one for invalidations.
class RealClient {
 public:
  explicit RealClient(RealServer& server);

  /// Returns once the server has run the command, or has blocked on it.
  void send(Words words);
  /// The reply to the last command, if it has come and has not been taken.
  std::optional<Value> take_reply();
  /// The pushed messages that have come. The caller removes those that it has dealt with.
  std::vector<Value>& pushes();

 private:
  std::string redirect_invalidations();

  RealServer& server_;
  Connection commands_;
  std::optional<Connection> subscriptions_;
  std::optional<Connection> invalidations_;
  std::string invalidations_id_;
  std::optional<Value> reply_;
  std::vector<Value> pushes_;
};

}  // namespace locksim::confirm

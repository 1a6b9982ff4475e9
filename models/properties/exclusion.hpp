#pragma once

#include "models/properties/monitor.hpp"

namespace locksim::world {

/// No two clients that count as holders of a key are in the critical section at once, unless both
/// are readers.
class Exclusion : public Monitor {
 public:
  bool excludes_others(int client) override {
    return std::ranges::any_of(world_.setup.clients[client].keys,
                               [&](std::uint8_t key) { return counts_as_holder(client, key); });
  }

 protected:
  using Monitor::Monitor;

  /// For a client that is in the critical section.
  virtual bool counts_as_holder(int client, std::uint8_t key) = 0;

  /// Whenever this client may have begun to count.
  void judge(int client) {
    const Access access = world_.state.clients[client].inside;
    for (int other = 0; access != Access::none && other < world_.client_count(); ++other) {
      const Access other_access = world_.state.clients[other].inside;
      if (other_access == Access::none || other == client) continue;
      if (access == Access::read && other_access == Access::read) continue;
      for (const std::uint8_t key : world_.setup.clients[client].keys) {
        if (std::ranges::count(world_.setup.clients[other].keys, key) > 0 &&
            counts_as_holder(client, key) && counts_as_holder(other, key)) {
          return violate({client, other, key_name(key)});
        }
      }
    }
  }
};

}  // namespace locksim::world

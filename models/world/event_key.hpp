#pragma once

#include <bit>

#include "sim/model.hpp"

namespace locksim::world {

enum class EventKind : std::uint8_t {
  // A client's.
  wake,     ///< The index is the task's connection.
  arrival,  ///< The index is a message.
  timeout,  ///< Likewise.
  resume,   ///< A process, or the background task on this connection.
  // A server's.
  timer,
  replicate,
  server_alarm,  ///< The index says which.
  // Global.
  opening,
  failover,
  alarm,
  // A fault strikes the actor. The index is the variant.
  client_fault,
  server_fault,
  shortcut,  ///< Shortcuts::add_events says what the other members mean.
};

struct EventKey {
  EventKind kind = EventKind::wake;
  std::uint8_t fault = 0;
  std::uint16_t index = 0;
  std::int32_t actor = 0;  ///< A client's or a server's own index.

  [[nodiscard]] sim::EventId id() const { return std::bit_cast<sim::EventId>(*this); }
  static EventKey of(sim::EventId id) { return std::bit_cast<EventKey>(id); }
};

inline EventKey event_key(EventKind kind, int actor, std::size_t index = 0) {
  return {kind, 0, static_cast<std::uint16_t>(index), actor};
}

}  // namespace locksim::world

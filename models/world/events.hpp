#pragma once

#include <bit>

#include "models/world/world.hpp"

// The pending events of a state: listing them, naming them and passing each to its rule.

namespace locksim::world {

enum class EventKind : std::uint8_t {
  // A client's. The index is a lane for `wake`, else an exchange.
  wake,
  arrival,
  timeout,
  resume,
  // A server's.
  timer,
  replicate,
  fsync,
  restart,
  stall_end,
  heal,
  follow,
  demotion,
  fence,
  // Global.
  opening,
  failover,
  quiet,
  // A fault strikes the actor.
  client_fault,
  server_fault,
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

void list_events(const World& world, int actor, std::vector<sim::Event>& events);
std::string event_name(const World& world, EventKey event);
std::string task_label(Lane lane);

/// Puts the world in its first state.
void begin_run(World& world);
void handle(World& world, EventKey event);

}  // namespace locksim::world

#pragma once

#include "models/world/event_key.hpp"
#include "models/world/world.hpp"

namespace locksim::world {

/// Keeps only the runs in which a client that has messages under way goes on, alone among clients,
/// until it has none, with a few exceptions. Most races need only one such *preemption*, so a
/// search finds them in few states even among several clients. This is no reduction: it proves
/// nothing.
class Preemptions {
 public:
  Preemptions(World& world, int most) : world_(world), most_(most) {}

  /// Marks the events that would be one too many.
  void leave_out(std::span<sim::Event> events) const;
  /// Surround each event.
  void before(EventKey event);
  void after(EventKey event);

 private:
  [[nodiscard]] const Fact* progress() const;
  [[nodiscard]] bool preempts(EventKey event) const;

  World& world_;
  int most_;
  std::int64_t used_ = 0;
};

}  // namespace locksim::world

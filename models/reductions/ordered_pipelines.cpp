// Leaves out: a request arriving ahead of an older one on its connection, only to wait for it. And
// the arrival of requests that are behind one that was lost.
//
// Sound because the first would be served just after the older one, as it can be anyway: it was not
// sent earlier, so its latency can end as late. Nothing gets past a lost request, so the second has
// no effect. Applies unless a fault has delayed the older request.

#include <algorithm>

#include "models/reductions/reductions.hpp"

namespace locksim::world {

using Stage = Message::Stage;

void mark_overtaking_requests(const World& world, std::span<sim::Event> events) {
  for (sim::Event& event : events) {
    const EventKey key = EventKey::of(event.id);
    if (key.kind != EventKind::arrival || key.index == 0) continue;
    const Message* first = world.state.clients[key.actor].messages.data();
    const Message& message = first[key.index];
    event.redundant |= message.stage == Stage::request && !message.delayed &&
                       std::any_of(first, &message, [&](const Message& older) {
                         return older.shares_connection(message) && older.stage == Stage::request &&
                                older.due != no_instant && !older.delayed;
                       });
  }
}

void order_pipelines(const ReducedWorld& reduced) {
  World& world = reduced.world;
  if (!world.setup.can_hang) return;
  world.observe<MessageChanged>([&world](const MessageChanged& change) {
    if (change.kind != MessageChanged::Kind::lost || !change.message.awaited) return;
    auto& messages = world.client(change.client).messages;
    for (Message* later = &change.message + 1; later != messages.data() + messages.size();
         ++later) {
      if (!later->shares_connection(change.message) || later->stage != Stage::request ||
          later->delayed)
        continue;
      later->due = no_instant;
      later->may_vanish = later->late = false;
    }
  });
}

}  // namespace locksim::world

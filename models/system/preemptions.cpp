#include "models/system/preemptions.hpp"

#include "models/properties/monitor.hpp"

namespace locksim::world {
namespace {

/// A global Fact: the preemptions so far, and the client whose turn it is.
constexpr std::uint8_t progress_fact = 250;

bool is_clients(EventKey event) { return event.kind <= EventKind::resume; }

}  // namespace

const Fact* Preemptions::progress() const {
  return find_fact(world_.state.globals.facts, progress_fact, 0);
}

bool Preemptions::preempts(EventKey event) const {
  const Fact* fact = progress();
  return fact != nullptr && fact->client != nobody && is_clients(event) &&
         event.actor != fact->client;
}

void Preemptions::leave_out(std::span<sim::Event> events) const {
  if (progress() == nullptr || progress()->number < most_) return;
  for (sim::Event& event : events) event.redundant |= preempts(EventKey::of(event.id));
}

void Preemptions::before(EventKey event) {
  used_ = (progress() == nullptr ? 0 : progress()->number) + (preempts(event) ? 1 : 0);
}

void Preemptions::after(EventKey event) {
  // These are the replies that wait to be struck by a fault.
  for (const Client& client : world_.state.clients) {
    if (std::ranges::any_of(client.messages, &Message::marked)) world_.abandon();
  }
  const auto is_under_way = [](const Message& message) {
    return message.due != no_instant && !message.delayed;
  };
  int client = progress() == nullptr ? nobody : progress()->client;
  if (is_clients(event)) client = event.actor;
  if (client != nobody && std::ranges::none_of(world_.state.clients[client].messages, is_under_way))
    client = nobody;
  auto& facts = world_.state.globals.facts;
  erase_fact(facts, progress_fact, 0);
  if (client != nobody || used_ > 0)
    set_fact(facts, {.kind = progress_fact, .number = used_, .client = client});
}

}  // namespace locksim::world

#include "models/world/cuts.hpp"

#include "models/world/failover.hpp"
#include "models/world/outages.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic cut_topic{"cut off"};

/// Nothing while no partition has begun. One that begins now does so in order to cut this link.
std::optional<bool> choose_cut(World& world, int server, bool may_begin) {
  if (world.state.servers[server].heal != no_instant) return world.step->choose(cut_topic, 2) == 1;
  return may_begin && offer_partition(world, server) ? std::optional(true) : std::nullopt;
}

void record_cut(World& world, int server, std::string peer) {
  if (world.recorder) world.recorder->server(RecordKind::cut, server).peer = std::move(peer);
}

bool cuts_off(World& world, int server, int peer, bool may_begin) {
  if (!world.state.servers[server].cuts.is_decided(peer)) {
    const std::optional<bool> cut = choose_cut(world, server, may_begin);
    if (!cut) return false;
    world.server(server).cuts.decide(peer, *cut);
    if (*cut)
      record_cut(world, server,
                 peer == sentinels_of(server) ? "sentinels" : world.server_name(peer));
  }
  return world.state.servers[server].cuts.is_cut(peer);
}

}  // namespace

bool is_cut_from_client(World& world, int server, int client) {
  if (!world.state.clients[client].cuts.is_decided(server)) {
    const std::optional<bool> cut = choose_cut(world, server, true);
    if (!cut) return false;
    for (const int member : world.process_at(client).clients) {
      world.client(member).cuts.decide(server, *cut);
      if (*cut) record_cut(world, server, world.client_name(member));
    }
    review_sentinels(world);
  }
  return world.state.clients[client].cuts.is_cut(server);
}

bool is_cut_from_server(World& world, int server, int other) {
  const bool cut = cuts_off(world, server, other, true) || cuts_off(world, other, server, true);
  if (cut) review_sentinels(world);
  return cut;
}

bool is_cut_from_sentinels(World& world, int server, bool may_begin) {
  return cuts_off(world, server, sentinels_of(server), may_begin);
}

}  // namespace locksim::world

#include "models/world/cuts.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic cut_topic{"cut off"};

bool cuts_off(World& world, int server, int peer) {
  if (world.state.servers[server].heal == no_instant) return false;
  Cuts& cuts = world.server(server).cuts;
  if (cuts.is_decided(peer)) return cuts.is_cut(peer);
  cuts.decide(peer, world.step->choose(cut_topic, 2) == 1);
  if (world.recorder && cuts.is_cut(peer)) {
    world.recorder->server(RecordKind::cut, server).peer =
        peer == sentinels_of(server) ? "sentinels" : world.server_name(peer);
  }
  return cuts.is_cut(peer);
}

}  // namespace

bool is_cut_from_client(World& world, int server, int client) {
  if (!world.state.clients[client].cuts.is_decided(server)) {
    const bool cut = world.step->choose(cut_topic, 2) == 1;
    for (const int member : world.process_at(client).clients) {
      world.client(member).cuts.decide(server, cut);
      if (!cut || !world.recorder) continue;
      world.recorder->server(RecordKind::cut, server).peer = world.client_name(member);
    }
  }
  return world.state.clients[client].cuts.is_cut(server);
}

bool is_cut_from_server(World& world, int server, int other) {
  return cuts_off(world, server, other) || cuts_off(world, other, server);
}

bool is_cut_from_sentinels(World& world, int server) {
  return cuts_off(world, server, sentinels_of(server));
}

}  // namespace locksim::world

#include "models/world/network/partitions.hpp"

#include "models/world/fault_budget.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic partition_topic{"partition", sim::Topic::Kind::fault};
constexpr sim::Topic healing_topic{"heals at once", sim::Topic::Kind::fault};
constexpr sim::Topic cut_topic{"cut off"};

void open_partition(World& world, const Fault& fault, int server, bool is_over_at_once) {
  Server& machine = world.server(server);
  machine.heal = world.step->lasts(is_over_at_once ? Range{} : Range{1, fault.up_to});
  fall_silent(world, machine);
  world.tell(ServerChanged{ServerChanged::Kind::partitioned, server, nobody, &fault, machine.heal});
  for (int client = 0; client < world.client_count(); ++client) {
    for (Message& message : world.client(client).messages) {
      message.past_cut |= message.server == server && message.stage == Message::Stage::reply;
    }
  }
}

void decide_all_cuts(World& world, int server) {
  if (world.shortcuts.defers_cuts) return;
  for (int client = 0; client < world.client_count(); ++client) {
    is_cut_from_client(world, server, client);
  }
  if (!world.setup.replicated || server == world.setup.database) return;
  is_cut_from_sentinels(world, server);
  for (int other = 0; other <= world.scenario.deployment.replicas; ++other) {
    Cuts& cuts = world.server(server).cuts;
    if (!cuts.is_decided(other)) cuts.decide(other, world.step->choose(cut_topic, 2) == 1);
  }
}

/// Has `decide` settle one link, unless there is no partition and none begins now.
void settle_link(World& world, int server, bool may_begin, const auto& decide) {
  if (world.state.servers[server].heal != no_instant) {
    return decide(world.step->choose(cut_topic, 2) == 1);
  }
  const FaultSet aimed =
      open_faults(world, FaultKind::partition) & world.setup.server_faults[server];
  const Fault* fault = may_begin ? offer(world, partition_topic, aimed) : nullptr;
  if (fault == nullptr) return;
  // It may be the very end of a partition that has caught nothing else.
  open_partition(world, *fault, server, world.step->choose(healing_topic, 2) == 1);
  decide(true);
  decide_all_cuts(world, server);
}

bool cuts_off(World& world, int server, int peer, bool may_begin) {
  const Cuts& cuts = world.state.servers[server].cuts;
  if (cuts.is_decided(peer)) return cuts.is_cut(peer);
  settle_link(world, server, may_begin, [&](bool cut) {
    using enum ServerChanged::Kind;
    world.server(server).cuts.decide(peer, cut);
    if (!cut) return;
    world.tell(ServerChanged{peer == sentinels_of(server) ? cut_from_sentinels : cut_from_server,
                             server, peer});
  });
  return cuts.is_cut(peer);
}

}  // namespace

void begin_partition(World& world, const Fault& fault, int server) {
  open_partition(world, fault, server, false);
  decide_all_cuts(world, server);
}

void forget_cuts(World& world, int server) {
  world.server(server).cuts = {};
  for (int index = 0; index < world.client_count(); ++index) {
    Client& client = world.client(index);
    client.cuts.forget(server);
    for (Message& message : client.messages) message.past_cut &= message.server != server;
  }
}

void fall_silent(World& world, Server& server) {
  if (world.scenario.deployment.min_replicas_to_write > 0 && server.silent_since == no_instant) {
    server.silent_since = world.now();
  }
}

bool is_cut_from_client(World& world, int server, int client) {
  const Cuts& cuts = world.state.clients[client].cuts;
  if (cuts.is_decided(server)) return cuts.is_cut(server);
  settle_link(world, server, true, [&](bool cut) {
    for (const int member : world.process_at(client).clients) {
      world.client(member).cuts.decide(server, cut);
      if (cut) world.tell(ServerChanged{ServerChanged::Kind::cut_from_client, server, member});
    }
  });
  return cuts.is_cut(server);
}

bool is_cut_from_server(World& world, int server, int other) {
  return cuts_off(world, server, other, true) || cuts_off(world, other, server, true);
}

bool is_cut_from_sentinels(World& world, int server, bool may_begin) {
  return cuts_off(world, server, sentinels_of(server), may_begin);
}

}  // namespace locksim::world

#include "models/world/servers/failover.hpp"

#include <algorithm>

#include "models/world/clocks.hpp"
#include "models/world/network/closing.hpp"
#include "models/world/network/partitions.hpp"
#include "models/world/servers/replication.hpp"
#include "models/world/servers/service_call.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic promotion_topic{"promoted replica"};

bool in_reach(World& world, int server, bool may_be_cut_now = false) {
  return world.state.servers[server].is_running() &&
         !is_cut_from_sentinels(world, server, may_be_cut_now);
}

Few<int, 4> candidates(World& world, bool may_be_cut_now = false) {
  Few<int, 4> replicas;
  for (int index = 0; index < world.server_count(); ++index) {
    if (world.state.servers[index].upstream != nobody && in_reach(world, index, may_be_cut_now))
      replicas.push_back(index);
  }
  return replicas;
}

std::size_t writes_behind(const World& world, int replica) {
  const Server& server = world.state.servers[replica];
  return server.upstream == world.state.globals.master ? server.missed + server.stream.size()
                                                       : SIZE_MAX;
}

void turn_to_master(World& world, int replica, ServerChanged::Kind kind) {
  Server& server = world.server(replica);
  server.upstream = world.state.globals.master;
  server.stream.clear();
  server.missed = missed_everything;
  world.tell(ServerChanged{kind, replica, server.upstream});
  resynchronise(world, replica);
  review_sentinels(world);
}

void keep_running(Instant& timer, bool wanted, const auto& start) {
  if (!wanted) timer = no_instant;
  if (wanted && timer == no_instant) timer = start();
}

}  // namespace

Range demotion_delay(const World& world) {
  Range delay = world.setup.options.redis.demotion;
  // A cluster node learns of its replacement from the first peer that it hears from.
  if (world.scenario.deployment.kind == DeploymentKind::cluster) delay.min = 0;
  return delay;
}

void review_sentinels(World& world) {
  if (!world.setup.replicated) return;
  const Deployment& deployment = world.scenario.deployment;
  const bool cluster = deployment.kind == DeploymentKind::cluster;
  Globals& globals = world.state.globals;
  const bool master_out = !in_reach(world, globals.master);
  globals.failover_overdue &= master_out;
  keep_running(globals.failover,
               master_out && !(globals.failover_overdue && candidates(world).empty()), [&] {
                 const Range time = deployment.failover_time;
                 return world.after(globals.failover_overdue ? Range{0, time.max} : time);
               });

  for (int index = 0; index <= deployment.replicas; ++index) {
    Server& server = world.server(index);
    const bool is_master = server.upstream == nobody;
    const bool out_of_line =
        index != globals.master && server.upstream != globals.master && in_reach(world, index);
    keep_running(server.follow, out_of_line && !is_master, [&] { return world.step->whenever(); });
    keep_running(server.demotion, out_of_line && is_master,
                 [&] { return world.after(demotion_delay(world)); });
    if (index == globals.master && !server.cuts.is_cut(sentinels_of(index)))
      server.stopped_serving = false;
    keep_running(server.stop_serving,
                 cluster && server.is_live_master() && server.cuts.is_cut(sentinels_of(index)) &&
                     !server.stopped_serving,
                 [&] { return world.after(drifted(world, server.clock, deployment.down_after)); });
  }
}

void fail_over(World& world) {
  Globals& globals = world.state.globals;
  globals.failover = no_instant;
  auto best = candidates(world, true);
  if (best.empty()) {
    globals.failover_overdue = true;
    return;
  }
  const auto behind = [&](int replica) { return writes_behind(world, replica); };
  const std::size_t least = behind(std::ranges::min(best, {}, behind));
  if (world.shortcuts.ranks_replicas)
    remove_where(best, [&](int replica) { return behind(replica) > least; });
  promote(world, best[world.step->choose(promotion_topic, static_cast<int>(best.size()))]);
}

void promote(World& world, int replica) {
  Globals& globals = world.state.globals;
  const int old_master = std::exchange(globals.master, static_cast<std::uint8_t>(replica));
  globals.failover = no_instant;
  globals.failover_overdue = false;
  Server& server = world.server(replica);
  server.upstream = nobody;
  server.stream.clear();
  server.missed = 0;
  server.follow = no_instant;
  restore_snapshot(world, replica);
  world.tell(ServerChanged{ServerChanged::Kind::promoted, replica, old_master});
  review_sentinels(world);
}

void follow_new_master(World& world, int replica) {
  turn_to_master(world, replica, ServerChanged::Kind::followed);
}

void demote(World& world, int server) {
  Server& machine = world.server(server);
  machine.data = snapshot_of(world, server);
  machine.stopped_serving = false;
  drop_connections(world, server);
  turn_to_master(world, server, ServerChanged::Kind::demoted);
}

void stop_serving(World& world, int server) {
  world.server(server).stopped_serving = true;
  world.tell(ServerChanged{ServerChanged::Kind::stopped_serving, server});
}

}  // namespace locksim::world

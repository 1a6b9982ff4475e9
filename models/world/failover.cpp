#include "models/world/failover.hpp"

#include <algorithm>

#include "models/world/connections.hpp"
#include "models/world/cuts.hpp"
#include "models/world/replication.hpp"
#include "models/world/service_call.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic promotion_topic{"promoted replica"};
constexpr Range demotion_delay{8000, 20'000};

bool is_running(const Server& server) { return !server.down && server.stall_end == no_instant; }

bool in_reach(World& world, int server, bool may_be_cut_now = false) {
  return is_running(world.state.servers[server]) &&
         !is_cut_from_sentinels(world, server, may_be_cut_now);
}

Ways candidates(World& world, bool may_be_cut_now = false) {
  Ways replicas;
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
  server.data = call_service(world, {.function = Function::restore, .server = replica}).data;
  if (world.recorder) {
    world.recorder->holdings(RecordKind::promote, replica).peer = world.server_name(old_master);
  }
  world.disturbed = true;
  review_sentinels(world);
}

void turn_to_master(World& world, int replica, RecordKind kind) {
  Server& server = world.server(replica);
  server.upstream = world.state.globals.master;
  server.stream.clear();
  server.missed = UINT8_MAX;
  if (world.recorder)
    world.recorder->server(kind, replica).peer = world.server_name(server.upstream);
  resynchronise(world, replica);
  review_sentinels(world);
}

void keep_running(Instant& timer, bool wanted, const auto& start) {
  if (!wanted) timer = no_instant;
  if (wanted && timer == no_instant) timer = start();
}

}  // namespace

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
    // A cluster node learns of its replacement from the first peer that it hears from.
    keep_running(server.demotion, out_of_line && is_master, [&] {
      return world.after({cluster ? 0 : demotion_delay.min, demotion_delay.max});
    });
    if (index == globals.master && !server.cuts.is_cut(sentinels_of(index))) server.fenced = false;
    keep_running(
        server.fence,
        cluster && server.serving() && server.cuts.is_cut(sentinels_of(index)) && !server.fenced,
        [&] {
          return world.after({deployment.down_after, deployment.down_after});
        });
  }
}

void fail_over(World& world) {
  Globals& globals = world.state.globals;
  globals.failover = no_instant;
  Ways best = candidates(world, true);
  if (best.empty()) {
    globals.failover_overdue = true;
    world.disturbed = true;
    return;
  }
  const auto behind = [&](int replica) { return writes_behind(world, replica); };
  const std::size_t least = behind(std::ranges::min(best, {}, behind));
  best.erase(std::remove_if(best.begin(), best.end(),
                            [&](int replica) { return behind(replica) > least; }),
             best.end());
  promote(world, best[world.step->choose(promotion_topic, static_cast<int>(best.size()))]);
}

// The Sentinels go by what they last heard, so a manual failover may pick any replica.
Ways ways_to_fail_over(const World& world, const Fault& /*fault*/, int /*master*/) {
  Ways replicas;
  for (int index = 0; index < world.server_count(); ++index) {
    const Server& server = world.state.servers[index];
    const bool cut = server.cuts.is_cut(sentinels_of(index));
    if (server.upstream != nobody && is_running(server) && !cut) replicas.push_back(index);
  }
  return replicas;
}

void fail_over_manually(World& world, const Fault& fault, int master, int replica) {
  if (world.recorder)
    world.recorder->server(RecordKind::manual_failover, master).fault = fault.name;
  Server& chosen = world.server(replica);
  if (chosen.heal != no_instant) chosen.cuts.decide(sentinels_of(replica), false);
  promote(world, replica);
}

void follow_new_master(World& world, int replica) {
  turn_to_master(world, replica, RecordKind::follow);
}

void demote(World& world, int server) {
  Server& machine = world.server(server);
  machine.data = snapshot_of(world, server);
  machine.fenced = false;
  drop_connections(world, server);
  turn_to_master(world, server, RecordKind::demote);
}

void fence(World& world, int server) {
  world.server(server).fenced = true;
  if (world.recorder) world.recorder->server(RecordKind::stop_serving, server);
}

}  // namespace locksim::world

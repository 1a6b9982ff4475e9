#include "models/world/faults/clock_faults.hpp"

#include <algorithm>

#include "models/world/clocks.hpp"
#include "models/world/servers/replication.hpp"
#include "models/world/servers/service_call.hpp"
#include "models/world/servers/serving.hpp"

namespace locksim::world {
namespace {

enum Direction : std::uint8_t { forward, backward };

Millis largest_step(const Fault& fault, int direction) {
  if (fault.kind == FaultKind::clock_skew) return fault.up_to;
  return direction == forward ? fault.forward : fault.backward;
}

Sum pick_step(World& world, const Fault& fault, int direction) {
  const Millis most = largest_step(fault, direction);
  return pick_size(world, direction == forward ? Range{1, most} : Range{-most, -1});
}

/// When an event falls that was `due` by a clock that has now stepped; nothing if that is past.
std::optional<Instant> after_step(World& world, Instant due, const Sum& size) {
  world.step->fix(due);
  const Sum moved = Sum::of_instant(due) - size;
  if (world.step->at_most_zero(moved - Sum::of_instant(world.now()) + 1)) return std::nullopt;
  return world.step->at(moved, 0);
}

void move_wait_limits(World& world, int server, const Sum& size) {
  for_each_replica_wait(world, server, [&](int client, std::size_t index) {
    Instant& limit = world.client(client).messages[index].due;
    if (limit == no_instant) return;
    if (const auto due = after_step(world, limit, size)) {
      limit = *due;
    } else {
      answer_replica_wait(world, client, index, true);
    }
  });
}

std::uint8_t drift_of(const World& world, const Fault& fault) {
  return static_cast<std::uint8_t>(&fault - world.scenario.faults.data() + 1);
}

}  // namespace

Variants directions_of(const Fault& fault) {
  Variants directions;
  for (const int direction : {forward, backward}) {
    if (largest_step(fault, direction) > 0) directions.push_back(direction);
  }
  return directions;
}

Variants client_step_variants(const World& world, const Fault& fault, int client) {
  if (!world.shortcuts.keeps(Feature::client_wall_clock)) return {};
  const Process& process = world.process_at(client);
  const auto has_tasks = [&](int member) { return !world.state.clients[member].tasks.empty(); };
  const bool possible = fault.kind == FaultKind::clock_skew
                            ? process.clock.offset.is_nil()
                            : std::ranges::any_of(process.clients, has_tasks);
  return possible ? directions_of(fault) : Variants();
}

void step_client_clock(World& world, const Fault& fault, int client, int direction) {
  Process& process = world.process_of(client);
  const Sum size = pick_step(world, fault, direction);
  process.clock.offset = world.number(number_in(process.clock.offset) + size);
  for (const int member : process.clients) {
    world.tell(ClientChanged{.kind = ClientChanged::Kind::clock_stepped,
                             .client = member,
                             .fault = &fault,
                             .size = &size});
    Client& waiting = world.client(member);
    if (!world.scenario.starts_by_wall_clock || waiting.started || waiting.tasks.empty()) continue;
    Instant& start = waiting.tasks[0].due;
    const std::optional<Instant> moved = after_step(world, start, size);
    start = moved ? *moved : world.after({0, 0});
  }
}

Variants server_step_variants(const World& world, const Fault& fault, int server) {
  const Server& machine = world.state.servers[server];
  const bool kept = world.shortcuts.keeps(Feature::server_wall_clock);
  const bool possible = fault.kind == FaultKind::clock_skew
                            ? kept && machine.clock.offset.is_nil()
                            : kept || !machine.data.shape->timers.empty();
  return possible ? directions_of(fault) : Variants();
}

void step_server_clock(World& world, const Fault& fault, int server, int direction) {
  Server& machine = world.server(server);
  const Sum size = pick_step(world, fault, direction);
  const Served moved = call_service(world, {Function::move_timers, server, world.number(size)});
  machine.data = moved.data;
  if (world.shortcuts.keeps(Feature::server_wall_clock)) {
    machine.clock.offset = world.number(number_in(machine.clock.offset) + size);
  }
  world.tell(ServerChanged{.kind = ServerChanged::Kind::clock_stepped,
                           .server = server,
                           .fault = &fault,
                           .size = &size});
  move_wait_limits(world, server, size);
  for (const Ref overdue : moved.overdue) {
    const auto& timers = machine.data.shape->timers;
    const auto timer =
        std::ranges::find(timers, overdue, [&](auto slot) { return machine.data.refs[slot]; });
    if (timer != timers.end()) fire_timer(world, server, timer - timers.begin());
  }
}

Variants client_drift_variants(const World& world, const Fault& /*fault*/, int client) {
  return one_if(world.process_at(client).clock.drift == 0);
}

void drift_client_clock(World& world, const Fault& fault, int client, int /*variant*/) {
  world.process_of(client).clock.drift = drift_of(world, fault);
  world.tell(ClientChanged{ClientChanged::Kind::clock_drifts, client, {}, &fault});
}

Variants server_drift_variants(const World& world, const Fault& /*fault*/, int server) {
  return one_if(world.state.servers[server].clock.drift == 0);
}

void drift_server_clock(World& world, const Fault& fault, int server, int /*variant*/) {
  world.server(server).clock.drift = drift_of(world, fault);
  world.tell(ServerChanged{ServerChanged::Kind::clock_drifts, server, nobody, &fault});
}

}  // namespace locksim::world
